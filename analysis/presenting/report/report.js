// Draws a chart at a time, those in view first, so that the page can be read at once.
const waiting = new Set(document.querySelectorAll(".chart"));
const NARROW_PX = 420;
const TOP_LEFT = { xref: "container", x: 0, xanchor: "left", yref: "container", y: 1, yanchor: "top" };

function draw(chart) {
  if (!waiting.delete(chart)) return;
  const { data, layout } = JSON.parse(chart.firstElementChild.textContent);
  if (chart.clientWidth < NARROW_PX) {
    layout.font.size = 9;
    layout.legend = { ...layout.legend, ...TOP_LEFT };
  }
  Plotly.newPlot(chart, data, layout, { responsive: true, displayModeBar: false });
}

function drawNext() {
  const distance = (chart) => Math.abs(chart.getBoundingClientRect().top);
  const [nearest] = [...waiting].sort((one, other) => distance(one) - distance(other));
  if (!nearest) return;
  setTimeout(drawNext);
  draw(nearest);
}

// Paper has another width, and nothing on it unfolds.
addEventListener("beforeprint", () => {
  document.body.classList.add("printing");
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  for (const chart of document.querySelectorAll(".chart")) {
    draw(chart);
    Plotly.relayout(chart, { width: chart.clientWidth, height: Math.min(parseInt(chart.style.height), 900) });
  }
});
addEventListener("afterprint", () => {
  document.body.classList.remove("printing");
  for (const chart of document.querySelectorAll(".chart")) Plotly.relayout(chart, { width: null, height: null, autosize: true });
});
drawNext();
