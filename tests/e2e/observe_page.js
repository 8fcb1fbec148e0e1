// Measures the page in a frame. A report may run no script, so this runs in a page around it.
({contentDocument: page, contentWindow: view}) => {
  const all = (selector, root = page) => [...root.querySelectorAll(selector)];
  const texts = elements => elements.map(element => element.textContent);
  const box = element => element.getBoundingClientRect().toJSON();
  const cross = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  const collisions = elements => {
    const boxes = elements.map(element => DOMRect.fromRect(element.getBBox()));
    return elements.filter((_, i) => boxes.some((other, j) => i != j && cross(boxes[i], other)));
  };
  const ink = element => {
    const range = page.createRange();
    range.selectNodeContents(element);
    return box(range);
  };
  const shown = selector => all(selector).filter(element => !element.closest("details:not([open])"));
  const width = page.documentElement.clientWidth;
  const charts = shown("svg");
  const seen = {
    overflow: page.documentElement.scrollWidth - width,
    charts: charts.map(box),
    keys: all("section aside").map(box),
    clipped: texts([
      ...charts.flatMap(chart => all("text", chart).filter(text =>
        box(text).left < box(chart).left || box(text).right > box(chart).right ||
        box(text).bottom > box(chart).bottom)),
      ...shown("th, td").filter(cell => ink(cell).right > Math.min(width, box(cell).right + 1)),
    ]),
    broken_words: texts(shown("th, td").filter(cell => /^\w{1,12}$/.test(cell.textContent) && ink(cell).height > 25)),
    colliding: texts(charts.flatMap(chart => collisions(all(":scope > text", chart)))),
    smallest_plot_text: Math.min(...charts.flatMap(chart => all("text", chart).map(text =>
      parseFloat(view.getComputedStyle(text).fontSize) * box(chart).width / chart.viewBox.baseVal.width))),
    findings: texts(all(".finding")),
    tags: [...new Set(all("body *").map(element => element.localName))],
    paper: view.getComputedStyle(page.body).backgroundColor,
    inks: [...new Set(shown("p, a, td, svg text, .series").map(element => view.getComputedStyle(element).color))],
    loaded: view.performance.getEntriesByType("resource").length,
  };
  const table = page.querySelector("table");
  view.scrollBy(0, box(table).top + box(table).height / 2);
  return {...seen, header: {text: table.tHead.textContent, ...box(table.tHead)}, table: box(table)};
}
