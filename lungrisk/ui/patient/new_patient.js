// After "New patient", the old form stays on the screen until the server has sent an empty one. On a slow link the
// clinician has begun on the next patient by then. This notes what she enters meanwhile, and enters it in the new form.
window.lungriskNewPatient ??= (() => {
  // A control's class is "st-key-answer_NAME-VISIT", where VISIT counts the patients.
  const about = (element) => {
    const found = element?.closest?.("[class*=st-key-answer_]")?.className.match(/st-key-answer_(\S+)-(\d+)(\s|$)/);
    return found && { name: found[1], visit: Number(found[2]) };
  };
  const visitsOnScreen = () => [...document.querySelectorAll("[class*=st-key-answer_]")].map((each) => about(each).visit);
  const scrollToTop = () => document.querySelectorAll("[data-testid=stMain], .st-key-columns > :first-child").forEach((part) => part.scrollTo(0, 0));

  // While the new form is awaited: the old visit, the text and the choice for each control, and the box that has the focus.
  let awaited = null;

  const begin = () => {
    const own = (awaited = { visit: Math.max(...visitsOnScreen()), texts: new Map(), choices: new Map(), box: null });
    document.body.classList.add("clearing");
    watcher.observe(document.body, { childList: true, subtree: true, attributes: true, attributeFilter: ["class"] });
    setTimeout(() => awaited === own && end(), 30000);
    window.lungriskForm.foldAll();
    scrollToTop();
  };
  const end = () => {
    awaited = null;
    watcher.disconnect();
    document.body.classList.remove("clearing");
  };

  window.addEventListener("click", (event) => {
    const { target } = event, choice = target.closest("[role=radio]"), section = window.lungriskForm.sectionToMark(target);
    if (target.closest(".st-key-new_patient button")) {
      // A second click would clear what is entered after the first.
      if (awaited || event.detail > 1) event.stopImmediatePropagation();
      else begin();
    } else if (awaited && choice && about(choice)) {
      event.stopImmediatePropagation();
      awaited.choices.set(about(choice).name, choice.textContent);
    } else if (awaited && section) {
      event.stopImmediatePropagation();
      const questions = [...section.querySelectorAll("[role=radiogroup]")].filter(window.lungriskForm.isOnScreen);
      for (const { name } of questions.map(about)) if (!awaited.choices.has(name)) awaited.choices.set(name, "No");
    }
  }, true);

  document.addEventListener("focusin", ({ target }) => {
    if (awaited) awaited.box = target.matches("input") && about(target)?.name;
  });

  document.addEventListener("beforeinput", (event) => {
    const control = awaited && about(event.target);
    if (!control) return;
    event.preventDefault();
    const text = awaited.texts.get(control.name) ?? "";
    awaited.texts.set(control.name, event.inputType.startsWith("delete") ? text.slice(0, -1) : text + (event.data ?? ""));
  }, true);

  const setText = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;
  const enter = ({ texts, choices, box }, visit) => {
    const parts = (name, selector) => [...document.querySelectorAll(`.st-key-answer_${CSS.escape(name)}-${visit} ${selector}`)];
    for (const [name, words] of choices) parts(name, "[role=radio]").find((each) => each.textContent === words)?.click();
    for (const [name, text] of texts) {
      for (const input of parts(name, "input")) {
        setText.call(input, text);
        input.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }
    if (box) parts(box, "input")[0]?.focus();
    else scrollToTop();
  };

  // The new controls arrive one by one. Nothing is entered until the last old one has gone.
  const watcher = new MutationObserver(() => {
    const visits = visitsOnScreen(), entered = awaited;
    if (visits.includes(entered.visit)) {
      // The keyboard follows its box into the new form, so that no key is lost.
      if (entered.box) document.querySelector(`.st-key-answer_${CSS.escape(entered.box)}-${entered.visit + 1} input`)?.focus();
      return;
    }
    end();
    if (visits.length) enter(entered, visits[0]);
  });
  return true;
})();
