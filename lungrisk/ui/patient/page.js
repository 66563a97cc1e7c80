// What the patient page must do in the browser. See form.py, bar.py and records.py for the other halves.
window.lungrisk ??= (() => {
  const inView = (element) => {
    const box = element.getBoundingClientRect();
    return [box.top + 2, box.bottom - 2].every((y) =>
      element.contains(document.elementFromPoint(box.left + box.width / 2, y)),
    );
  };
  const blanks = (part) => [
    ...document.querySelectorAll(`.st-key-${part} [role=radiogroup]:not(:has([aria-checked=true]))`),
  ];

  // Only the browser knows what is on the screen, and what is still blank: the server's copy of the form
  // can be a click behind, and would then turn a "yes" into a "no".
  document.addEventListener("click", (event) => {
    if (!event.target.closest(".st-key-mark_rest button")) return;
    for (const question of [...blanks("in_view").filter(inView), ...blanks("survey_only")]) {
      [...question.querySelectorAll("[role=radio]")].find((choice) => choice.textContent === "No").click();
    }
  });

  document.addEventListener("click", (event) => {
    if (!event.target.closest(".st-key-new_patient button")) return;
    for (const part of document.querySelectorAll("[data-testid=stMain], :has(> .st-key-form)")) part.scrollTo(0, 0);
  });

  const saved = new Set();
  return {
    save(token, name, type, base64) {
      if (saved.has(token)) return;
      saved.add(token);
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], { type }));
      link.download = name;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    },
  };
})();
