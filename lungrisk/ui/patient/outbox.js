// Saves or copies what outbox.py sends. Streamlit's sanitiser drops a script that has a tag in it, even in a string.
window.lungriskOutbox ??= (() => {
  const taken = new Set();
  // The copy that is waiting for its text from the server.
  let waiting = null;

  const status = Object.assign(document.createElement("div"), { className: "outbox-status" });
  status.setAttribute("role", "status");
  document.body.append(status);
  let hiding;
  const say = (message) => {
    status.textContent = message;
    clearTimeout(hiding);
    hiding = setTimeout(() => (status.textContent = ""), 5000);
  };

  // Nothing is lost in silence: if the server sends no answer, as after a change of page, the clinician is told.
  let overdue;
  document.addEventListener("click", (event) => {
    if (!event.target.closest(":is([class*=st-key-copy_], [class*=st-key-save_]) button")) return;
    clearTimeout(overdue);
    overdue = setTimeout(() => refuse("The record did not arrive. Please ask for it again."), 15000);
  });
  const refuse = (message) => {
    if (waiting) Object.assign(waiting, { isRefused: true }).reject();
    waiting = null;
    say(message);
  };

  // A browser lets a page write to the clipboard only during a click. So the write begins then, with a promise of the text.
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[class*=st-key-copy_] button") || waiting) return;
    const own = (waiting = {});
    const text = new Promise((resolve, reject) => Object.assign(own, { resolve, reject }));
    const write = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    write().then(
      () => say("Copied."),
      () => own.isRefused || say("The browser did not allow copying. Select the text under “For the record” instead."),
    );
  });

  const tasks = {
    save(bytes, { name, type }) {
      const link = Object.assign(document.createElement("a"), { download: name });
      link.href = URL.createObjectURL(new Blob([bytes], { type }));
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    },
    copy(bytes) {
      waiting?.resolve(new Blob([bytes], { type: "text/plain" }));
      waiting = null;
    },
    refuse: (bytes) => refuse(new TextDecoder().decode(bytes)),
  };

  return {
    say,
    receive(parcels) {
      for (const parcel of parcels.filter(({ token }) => !taken.has(token))) {
        taken.add(parcel.token);
        clearTimeout(overdue);
        tasks[parcel.task](Uint8Array.from(atob(parcel.content), (letter) => letter.charCodeAt(0)), parcel);
      }
    },
  };
})();
