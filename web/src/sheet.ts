/** The first rows of a workbook's sheets, with the formula of the cell that is chosen. */

import { html, type TemplateResult } from "lit-html";
import { styleMap } from "lit-html/directives/style-map.js";
import type { Cell, Results, Sheet } from "./results";
import { redraw, redrawThen } from "./screen";
import { copy } from "./widgets";

/** A place in the grid, counted from 0 among the rows and columns that are shown. */
interface Spot {
  row: number;
  column: number;
}
/** A cell with its top left spot. */
type Placed = Cell & Spot;

/** Widths are in characters. */
const ROW_NUMBER_WIDTH = 5;
const PADDING = 1;

let shownSheet = 0;
/** The spot that the visitor is on. It may lie inside a wide cell, and so keeps its column. */
let chosen: Spot | undefined;

function placeCells({ widths, rows }: Sheet): Placed[][] {
  const letters = Object.keys(widths);
  return Object.values(rows).map((cells, row) =>
    cells.map((cell) => ({
      ...cell,
      row,
      column: letters.indexOf(cell.address.replace(/\d+/, "")),
    })),
  );
}

function cellAt(cells: Placed[], { row, column }: Spot): Placed | undefined {
  return cells.find(
    (cell) =>
      row >= cell.row &&
      row < cell.row + cell.rows &&
      column >= cell.column &&
      column < cell.column + cell.columns,
  );
}

/** The spot just beyond a cell in the direction of an arrow key, or undefined for any other key. */
function beyond(cell: Placed, from: Spot, key: string): Spot | undefined {
  if (key === "ArrowUp") return { ...from, row: cell.row - 1 };
  if (key === "ArrowDown") return { ...from, row: cell.row + cell.rows };
  if (key === "ArrowLeft") return { ...from, column: cell.column - 1 };
  if (key === "ArrowRight") return { ...from, column: cell.column + cell.columns };
  return undefined;
}

function choose({ row, column }: Spot): void {
  chosen = { row, column };
  redrawThen(() => document.querySelector<HTMLElement>(".sheet [aria-selected=true]")?.focus());
}

function press(event: KeyboardEvent, cells: Placed[], current: Placed): void {
  const isCopy = event.key === "c" && (event.ctrlKey || event.metaKey);
  const hasSelectedText = getSelection()?.isCollapsed === false;
  if (isCopy && !hasSelectedText) copy(current.text, `That is the value of ${current.address}.`);
  const from = chosen && cellAt(cells, chosen) === current ? chosen : current;
  const spot = beyond(current, from, event.key);
  if (!spot) return;
  event.preventDefault();
  if (cellAt(cells, spot)) choose(spot);
}

/** The chosen cell. Until there is one, it is a die, or else a figure. */
function currentCell(cells: Placed[]): Placed {
  return (
    (chosen && cellAt(cells, chosen)) ??
    cells.find(({ formula }) => formula?.includes("RANDBETWEEN")) ??
    cells.find(({ formula, look }) => formula && look.includes("figure")) ??
    (cells[0] as Placed)
  );
}

function gridView(sheet: Sheet): TemplateResult {
  const placed = placeCells(sheet);
  const cells = placed.flat();
  const current = currentCell(cells);
  const cellView = (cell: Placed): TemplateResult =>
    html`<td
      class=${cell.look} rowspan=${cell.rows} colspan=${cell.columns} tabindex=${cell === current ? 0 : -1}
      aria-selected=${cell === current} @click=${() => choose(cell)}
    >${cell.text}</td>`;
  const widths = Object.entries(sheet.widths);
  const total = widths.reduce((sum, [, width]) => sum + width + PADDING, ROW_NUMBER_WIDTH);
  const wide = (characters: number): unknown => styleMap({ width: `${characters}ch` });
  return html`<div class="grid">
    <p class="formula" aria-live="polite" tabindex="0">
      <strong>${current.address}</strong> <code>${current.formula ?? current.text}</code>
    </p>
    <div class="scrolls">
      <table class="sheet" role="grid" aria-readonly="true" aria-label=${sheet.name} style=${wide(total)}
        @keydown=${(event: KeyboardEvent) => press(event, cells, current)}>
        <tr>
          <th scope="col" style=${wide(ROW_NUMBER_WIDTH)}><span class="unseen">Row</span></th>
          ${widths.map(([letters, width]) => html`<th scope="col" style=${wide(width + PADDING)}>${letters}</th>`)}
        </tr>
        ${Object.keys(sheet.rows).map(
          (number, row) =>
            html`<tr><th scope="row">${number}</th>${placed[row]?.map(cellView)}</tr>`,
        )}
      </table>
    </div>
  </div>`;
}

export function sheetsView({ sheets, copies }: Results["workbook.roll"]): TemplateResult {
  const shown = shownSheet < sheets.length ? shownSheet : 0;
  const turnTo = (place: number): void => {
    shownSheet = place;
    chosen = undefined;
    redraw();
  };
  const copyAll = (): Promise<void> =>
    copy(copies[shown] ?? "", "Paste these cells into any spreadsheet.");
  return html`<div class="row sheet-tabs" role="group" aria-label="Sheets">
      ${sheets.map(
        (sheet, place) =>
          html`<button aria-pressed=${place === shown} @click=${() => turnTo(place)}>${sheet.name}</button>`,
      )}
      <button class="apart" @click=${copyAll}>Copy these cells</button>
    </div>
    ${gridView(sheets[shown] as Sheet)}`;
}
