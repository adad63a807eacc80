/** A bar or line chart by Chart.js, with its numbers below it in a table. */

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { html, type TemplateResult } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import type { Charted, Plot } from "./results";
import { table } from "./widgets";

Chart.register(BarController, BarElement, CategoryScale, LinearScale);
Chart.register(LineController, LineElement, PointElement, Tooltip);
Chart.defaults.font.family = "Roboto, sans-serif";
Chart.defaults.color = "#555555";
const INK = "#1f3a5f";
const BAR = "#a9bbd3";
const ACCENT = "#b04a08";
const PERCENT = { style: "percent", minimumFractionDigits: 0, maximumFractionDigits: 2 } as const;

/** Draws its plot while it is on the page, and frees the chart when it leaves. */
class DiceChart extends HTMLElement {
  private chart?: Chart;
  private wanted?: Plot;

  set plot(plot: Plot) {
    this.wanted = plot;
    if (this.isConnected) this.connectedCallback();
  }

  connectedCallback(): void {
    if (!this.wanted) return;
    const { type, title, x, y, labels, values, isMarked, isPercent } = this.wanted;
    const canvas = document.createElement("canvas");
    canvas.role = "img";
    canvas.ariaLabel = `${title}. The numbers follow.`;
    this.disconnectedCallback(); // frees the chart of any earlier plot
    this.replaceChildren(canvas);
    const points = { pointRadius: isMarked?.map((marked) => (marked ? 5 : 2)), borderWidth: 1.5 };
    const colours = isMarked?.map((marked) => (marked ? ACCENT : INK)) ?? BAR;
    const dataset = { data: values, label: y, backgroundColor: colours, borderColor: INK };
    const format = isPercent ? PERCENT : {};
    this.chart = new Chart(canvas, {
      type,
      data: { labels, datasets: [type === "line" ? { ...dataset, ...points } : dataset] },
      options: {
        locale: "en",
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false },
        scales: {
          x: {
            grid: { display: false },
            title: { display: !!x, text: x },
            ticks: { maxRotation: 0, autoSkipPadding: 12 },
          },
          y: { title: { display: true, text: y }, ticks: { format, maxTicksLimit: 6 } },
        },
      },
    });
  }

  disconnectedCallback(): void {
    this.chart?.destroy();
  }
}
customElements.define("dice-chart", DiceChart);

/** A chart with its table. `guard` has it drawn again only if the plot's contents change. */
export function chart({ plot, header, rows, note }: Charted): TemplateResult {
  return html`<figure>
    <figcaption>${plot.title}</figcaption>
    <dice-chart .plot=${guard([JSON.stringify(plot)], () => plot)}></dice-chart>
    <details><summary>The numbers</summary>${table(plot.title, header, rows)}<p>${note}</p></details>
  </figure>`;
}
