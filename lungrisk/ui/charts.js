// Saves a chart as SVG or PNG, in the browser. See `save_buttons` in charts.py; shell.py supplies ON_PAPER and CONFIG.
// Streamlit's sanitiser drops a script that has a tag in it, even in a string.
window.lungriskCharts ??= (() => {
  const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const TITLE = 44;

  const plotAsImage = (plot, title, format) => {
    const { width, height } = plot.getBoundingClientRect();
    const margin = { ...plot.layout.margin, t: plot.layout.margin.t + TITLE + 26, l: plot.layout.margin.l + 12 };
    const heading = { text: asText(title), x: 0.01, y: 1, yanchor: "top", pad: { t: 14 }, font: { size: 17, weight: 700 } };
    const layout = { ...plot.layout, ...ON_PAPER, margin, title: heading };
    const size = { width: Math.max(Math.round(width), 760), height: Math.round(height) + TITLE + 26 };
    return Plotly.toImage({ data: plot.data, layout, config: CONFIG }, { format, ...size, scale: format === "png" ? 2 : 1 });
  };

  // The patient page's bars are a table, so they are drawn again here from where its parts lie.
  const barsAsImage = async (table, title, format) => {
    const [width, step, labels, figures] = [900, 24, 340, 410];
    const height = TITLE + step * table.tBodies[0].rows.length + 36;
    const made = (tag, attributes, text = "") => {
      const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      element.textContent = text;
      return element;
    };
    const svg = made("svg", { width, height, "font-family": ON_PAPER.font.family, "font-size": 15 });
    svg.append(
      made("rect", { width, height, fill: "white" }),
      made("text", { x: 12, y: 26, "font-size": 17, "font-weight": "bold" }, title),
      made("text", { x: 12, y: height - 12, "font-size": 12 }, table.caption.textContent),
    );
    for (const [number, row] of [...table.tBodies[0].rows].entries()) {
      const y = TITLE + step * number, bar = row.querySelector("i");
      const [left, length] = [bar.style.marginLeft, bar.style.width].map((share) => (parseFloat(share) * (width - figures - 30)) / 100);
      svg.append(
        ...[labels, figures].map((x, cell) => made("text", { x, y: y + 14, "text-anchor": "end" }, row.cells[cell].textContent)),
        made("rect", { x: figures + 10 + left, y, width: Math.max(length, 1), height: 17, fill: getComputedStyle(bar).backgroundColor }),
      );
    }
    const address = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    if (format === "svg") return address;
    const image = Object.assign(new Image(), { src: address });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL();
  };

  document.addEventListener("click", async (event) => {
    const button = event.target.closest(".save button");
    if (!button || event.detail > 1) return;
    const { chart, name, title } = button.dataset, format = button.textContent.toLowerCase();
    // Streamlit keeps the chart that this one replaced, out of sight, for a moment.
    const found = [...document.querySelectorAll(`${chart} :is(.js-plotly-plot, table.bars)`)].find(
      (each) => each.checkVisibility() && !each.closest("[data-retained=true]"),
    );
    if (!found) return;
    const address = await (found.matches("table") ? barsAsImage : plotAsImage)(found, title, format);
    const link = Object.assign(document.createElement("a"), { download: `${name}.${format}` });
    link.href = URL.createObjectURL(await (await fetch(address)).blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  });
  return true;
})();
