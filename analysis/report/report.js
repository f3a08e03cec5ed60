// Draws a chart at a time, those in view first, so that the page can be read at once.
const waiting = new Set(document.querySelectorAll(".chart"));
const NARROW_PX = 420;

function draw(chart) {
  if (!waiting.delete(chart)) return;
  const { data, layout } = JSON.parse(chart.firstElementChild.textContent);
  if (chart.clientWidth < NARROW_PX) {
    layout.font.size = 9;
    layout.legend = { ...layout.legend, xref: "container", x: 0, xanchor: "left" };
  }
  Plotly.newPlot(chart, data, layout, { responsive: true, displayModeBar: false });
}

function drawNext() {
  const distance = (chart) => Math.abs(chart.getBoundingClientRect().top);
  const [nearest] = [...waiting].sort((one, other) => distance(one) - distance(other));
  if (!nearest) return;
  draw(nearest);
  setTimeout(drawNext);
}

// Paper has another width, and nothing on it unfolds.
addEventListener("beforeprint", () => {
  document.body.classList.add("printing");
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  for (const chart of document.querySelectorAll(".chart")) {
    draw(chart);
    Plotly.relayout(chart, { autosize: true, height: Math.min(chart.clientHeight, 900) });
  }
});
addEventListener("afterprint", () => {
  document.body.classList.remove("printing");
  dispatchEvent(new Event("resize"));
});
drawNext();
