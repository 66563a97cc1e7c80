// What the patient form must do in the browser. Streamlit's sanitiser drops a script that has a tag in it, even in a string.
window.lungriskForm ??= (() => {
  // "Mark the rest no". Only the browser knows what is on the screen, and what is still blank: the server's copy of
  // the form can be a click behind, and would then turn a "yes" into a "no".
  const isOnScreen = (element) => {
    const box = element.getBoundingClientRect();
    return [box.top + 2, box.bottom - 2].every((y) =>
      element.contains(document.elementFromPoint(box.left + box.width / 2, y)),
    );
  };
  const choice = (question, words) => [...question.querySelectorAll("[role=radio]")].find((each) => each.textContent === words);
  const hasCopd = () => document.querySelector("[class*=st-key-answer_copd-] [aria-checked=true]")?.textContent === "Yes";

  const sectionToMark = (clicked) => clicked.closest(".mark-rest")?.closest("[class*=st-key-section_]");

  document.addEventListener("click", (event) => {
    const section = sectionToMark(event.target);
    if (!section) return;
    const blanks = [...section.querySelectorAll("[role=radiogroup]:not(:has([aria-checked=true]))")];
    // COPD is a chronic disease, so "no" would be false.
    const couldBeNo = (question) => !(question.closest("[class*=st-key-answer_chronic_disease-]") && hasCopd());
    const offScreen = blanks.filter((question) => !isOnScreen(question)).length;
    for (const question of blanks.filter(isOnScreen).filter(couldBeNo)) choice(question, "No").click();
    if (offScreen) window.lungriskOutbox.say(`Left blank, as off the screen: ${offScreen} of this section’s questions.`);
  });

  // The same holds if COPD is answered afterwards.
  document.addEventListener("click", (event) => {
    if (event.target.closest("[class*=st-key-answer_copd-] [role=radio]")?.textContent !== "Yes") return;
    const denial = document.querySelector("[class*=st-key-answer_chronic_disease-] [aria-checked=true]");
    if (denial?.textContent === "No") choice(denial.closest("[role=radiogroup]"), "Yes").click();
  }, true);

  // A view's questions are hidden as soon as another is chosen. Streamlit sets the class afresh when it draws that one.
  document.addEventListener("click", ({ target }) => {
    const chosen = target.closest("[class*=st-key-answer_view-] [role=radio]")?.textContent;
    const questions = chosen && document.querySelector("[class*=st-key-view_]");
    if (questions) questions.classList.toggle("left-view", !questions.matches(`.st-key-view_${chosen}`));
  }, true);

  // The first click of a double click can close a list or move the form. The second must not answer whatever is there now.
  const control = (event) => event.target.closest("[role=option], [role=menuitem], [role=radio], button, input");
  let first = null;
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const guard = (event) => {
      if (!event.isTrusted || !first) return;
      const isSecond = event.timeStamp - first.time < 500 && Math.hypot(event.x - first.x, event.y - first.y) < 4;
      if (isSecond && (event.x || event.y) && control(event) !== first.control) {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    };
    window.addEventListener(type, guard, true);
  }
  // A list chooses its option as the button is released, which is before the click.
  let pressed = null;
  window.addEventListener("pointerdown", (event) => (pressed = control(event)), true);
  window.addEventListener("pointerup", (event) => {
    const press = { x: event.x, y: event.y, time: event.timeStamp, control: pressed };
    if (pressed?.matches("[role=option], [role=menuitem], [role=radio]")) setTimeout(() => (first = press));
  }, true);

  // The result is drawn afresh with each answer. What the clinician has unfolded stays open.
  const unfolded = new Set();
  document.addEventListener("toggle", ({ target }) => {
    if (target.dataset?.fold) unfolded[target.open ? "add" : "delete"](target.dataset.fold);
  }, true);

  // The panel "For the record" is drawn at the end of the page, so the keyboard is taken there when it opens.
  let focused = null;
  new MutationObserver(() => {
    for (const name of unfolded) document.querySelector(`details[data-fold="${name}"]:not([open])`)?.setAttribute("open", "");
    const panel = document.querySelector(".st-key-record_buttons"), button = panel?.querySelector("button");
    if (button && panel !== focused) {
      focused = panel;
      if (!panel.contains(document.activeElement)) button.focus();
    }
  }).observe(document.body, { childList: true, subtree: true });

  return { isOnScreen, sectionToMark, foldAll: () => unfolded.clear() };
})();
