// What the address's `filter` can be, and the pages that each keeps:
//
//   broken-link, error      those with a finding of this check or severity, apart from a template's if it has both
//   broken-link.template    those with a template's
//   broken-link:/gone       those of one finding

/** A template's fault is on so many pages that it would hide those with a fault of their own. */
function filtersFor(key, problems, title, name) {
  const [own, shared] = [false, true].map((inTemplate) => setsOf(problems, inTemplate));
  if (!own.length || !shared.length) return [{ key, label: title, pages: once(() => pagesWith(problems)) }];
  return [
    [key, "pages’ own", unionOf(own)],
    [`${key}.template`, "a template’s", unionOf(shared)],
  ].map(([key, whose, pages]) => ({
    key,
    label: `${name}: ${whose} (${count(pages.length, "page")})`,
    pages: () => pages,
  }));
}

/** As [heading, filters]. */
const FILTER_GROUPS = Object.entries(SEVERITIES).flatMap(([severity, heading]) => {
  const problems = problemsOf(severity);
  const all = `All ${heading.toLowerCase()}`;
  const filters = [
    ...(problems.length > 1 ? filtersFor(severity, problems, all, all) : []),
    ...problems.flatMap((problem) => filtersFor(problem.check, [problem], problem.title, problem.name)),
  ];
  return filters.length ? [[heading, filters]] : [];
});

/** Undefined if this report has no such findings. */
function filterNamed(key) {
  const [, check, url] = key.match(/^([^:]*):?(.*)$/s);
  if (!url) return FILTER_GROUPS.flatMap(([, filters]) => filters).find((filter) => filter.key === key);
  const problem = data.problems.find((each) => each.check === check);
  const sets = problem?.page_sets.filter((_, row) => subjectOf(problem, row) === url);
  return sets?.length ? { key, label: `${problem.name}: ${url}`, pages: () => unionOf(sets) } : undefined;
}
