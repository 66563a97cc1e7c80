// After "New patient", the old form stays on the screen until the server has sent an empty one. On a slow link the
// clinician has begun on the next patient by then. This notes what she enters meanwhile, and enters it in the new form.
window.lungriskNewPatient ??= (() => {
  // A control's class is "st-key-answer_NAME-VISIT", where VISIT counts the patients.
  const about = (element) => {
    const found = element?.closest?.("[class*=st-key-answer_]")?.className.match(/st-key-answer_(\S+)-(\d+)(\s|$)/);
    return found && { name: found[1], visit: Number(found[2]) };
  };
  const visitOnScreen = () => about(document.querySelector("[class*=st-key-answer_age-]"))?.visit;

  // While the new form is awaited: the old visit, the text and the choices by control, and the box that is being typed in.
  let awaited = null;
  const scrollToTop = () => document.querySelectorAll("[data-testid=stMain], :has(> .st-key-form)").forEach((part) => part.scrollTo(0, 0));
  const finish = () => {
    if (!awaited.box) scrollToTop();
    awaited = null;
    document.body.classList.remove("clearing");
  };

  document.addEventListener("click", (event) => {
    if (event.target.closest(".st-key-new_patient button")) {
      // A second click would clear what is entered after the first.
      if (awaited || event.detail > 1) return event.stopImmediatePropagation();
      const own = (awaited = { visit: visitOnScreen(), texts: new Map(), choices: new Map(), box: null });
      document.body.classList.add("clearing");
      setTimeout(() => awaited === own && finish(), 30000);
      window.lungriskForm.foldAll();
      scrollToTop();
    } else if (awaited && about(event.target)?.visit === awaited.visit && event.target.closest("[role=radio]")) {
      awaited.choices.set(about(event.target).name, event.target.closest("[role=radio]").textContent);
    }
  }, true);

  document.addEventListener("focusin", (event) => {
    if (awaited) awaited.box = event.target.matches("input") && about(event.target)?.name;
  });

  document.addEventListener("beforeinput", (event) => {
    const control = awaited && about(event.target);
    if (control?.visit !== awaited?.visit || !control) return;
    event.preventDefault();
    const text = awaited.texts.get(control.name) ?? "";
    awaited.texts.set(control.name, event.inputType.startsWith("delete") ? text.slice(0, -1) : text + (event.data ?? ""));
  }, true);

  const setText = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;
  new MutationObserver(() => {
    if (!awaited) return;
    const visit = visitOnScreen();
    if (!(visit > awaited.visit)) return;
    const inNewForm = (name, part) => document.querySelectorAll(`.st-key-answer_${CSS.escape(name)}-${visit} ${part}`);
    // The controls arrive one by one. Each entry is made as soon as its own is there.
    for (const [name, text] of awaited.texts) {
      const [box] = inNewForm(name, "input");
      if (!box) continue;
      awaited.texts.delete(name);
      setText.call(box, text);
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    for (const [name, words] of awaited.choices) {
      const choice = [...inNewForm(name, "[role=radio]")].find((each) => each.textContent === words);
      if (!choice) continue;
      awaited.choices.delete(name);
      choice.click();
    }
    if (awaited.box) inNewForm(awaited.box, "input")[0]?.focus();
    const isOldFormGone = !document.querySelector(`[class*=st-key-answer_][class*="-${awaited.visit} "], [class*=st-key-answer_][class$="-${awaited.visit}"]`);
    if (isOldFormGone) finish();
  }).observe(document.body, { childList: true, subtree: true, attributes: true, attributeFilter: ["class"] });
  return true;
})();
