// The view of a fault: its threads side by side, with the steps that the finding blames, and the
// barriers, fences and flags between them. Time runs down.

const hasPicture = (finding) => finding?.picture.rows.length > 0;

function makeFaultRow({look, column, site, words}, index, sources) {
  const code = (linesOf(sources, site.file)[site.line - 1] ?? '').trim();
  const box = make('div', `event ${look}`, make('b', '', words));
  if (site.line > 0) box.append(' ', make('span', 'note', `line ${site.line}`));
  if (look === 'blamed') box.append(make('code', '', code));
  box.style.gridArea = `${index + 2} / ${column === null ? '1 / auto / -1' : column + 1}`;
  Object.assign(box.dataset, {row: index, file: site.file, line: site.line});
  return box;
}

function makeFaultView({threads, rows}, sources) {
  const lanes = threads.flatMap((name, column) => {
    const [heading, line] = [make('h2', '', name), make('div', 'lifeline')];
    heading.style.gridArea = `1 / ${column + 1}`;
    line.style.gridArea = `2 / ${column + 1} / span ${rows.length}`;
    return [heading, line];
  });
  const grid = make('div', 'fault-steps', ...lanes, ...rows.map((row, index) => makeFaultRow(row, index, sources)));
  grid.style.gridTemplateColumns = `repeat(${threads.length}, minmax(0, 1fr))`;
  return make('div', 'card', grid);
}
