// Each check's heading: its count within the cut, and whether it is open, which the key CHECK.open keeps.

function followCheck(problem) {
  const check = document.getElementById(`check-${problem.check}`);
  const [key, opensByItself] = [`${problem.check}.open`, check.open];

  place.watch([key], () => (check.open = place.get(key) ? place.get(key) === "yes" : opensByItself));
  check.querySelector("summary").addEventListener("click", (event) => {
    event.preventDefault();
    const opens = (check.open = !check.open);
    const value = opens ? "yes" : "no";
    // An address opens the check that it leads to, so it must not lead to one that was closed.
    place.replace({
      at: opens ? check.id : check.closest("section").id,
      [key]: opens === opensByItself ? null : value,
    });
  });

  place.watch(CUT_KEYS, () => {
    const size = cut.name ? findingsOf(problem).length : null;
    check.querySelector("h3").textContent = cut.name ? count(size, problem.noun) : problem.title;
    check.hidden = size === 0;
  });
}

data.problems.forEach(followCheck);
