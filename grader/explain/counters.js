// The tables of counters under the picture.

const COLUMNS = [
  ['warp instructions', (c) => c.warp_instructions],
  ['lanes at work', (c) => (c.warp_instructions ? c.active_lanes / c.warp_instructions : 0)],
  ['global sectors', (c) => c.global_load_sectors + c.global_store_sectors],
  ['bank conflicts', (c) => c.bank_conflicts],
  ['barriers', (c) => c.barriers],
  ['shuffles', (c) => c.shuffles],
  ['atomics', (c) => c.atomics],
];

function makeCounterCard(code, columns, most) {
  const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
  const cells = (counters) => columns.map(([, value]) => make('td', '', value(counters) ? compact.format(value(counters)) : '·'));
  if (code.lines.length === 0) {
    return make('div', 'card', make('h3', '', code.name),
                make('p', 'note', 'No counters: it has no run that gets through the whole input.'));
  }
  const total = {};
  const rows = code.lines.map(({site, counters}) => {
    for (const [name, count] of Object.entries(counters)) total[name] = (total[name] ?? 0) + count;
    const text = site.line ? (linesOf(code.sources, site.file)[site.line - 1] ?? '').trim() : '(other code)';
    const row = make('tr', '', make('td', '', site.line || ''), make('td', 'code', text), ...cells(counters));
    Object.assign(row.dataset, site);
    row.children[1].title = site.line ? `${site.file}:${site.line}: ${text}` : '';
    row.children[2].className = 'share';
    row.children[2].style.setProperty('--share', `${100 * counters.warp_instructions / most}%`);
    return row;
  });
  rows.push(make('tr', 'total', make('td'), make('td', '', 'in all'), ...cells(total)));
  const time = `${(code.seconds * 1e6).toLocaleString('en', {maximumFractionDigits: 1})} µs`;
  return make('div', 'card',
              make('h3', '', `${code.name}: ${time} modelled, in ${counted(code.launches, 'launch', 'launches')}`),
              makeTable(['line', 'source', ...columns.map(([heading]) => heading)], rows));
}

function showCounters() {
  const all = data.counted.flatMap((code) => code.lines.map((line) => line.counters));
  const columns = COLUMNS.filter(([, value], index) => index === 0 || all.some(value));
  const most = Math.max(1, ...all.map((counters) => counters.warp_instructions));
  byId('counters').hidden = data.counted.length === 0;
  byId('counted-at').textContent = `The optimised code, modelled for ${data.countedAt}. Nothing here ` +
    'is measured. “Lanes at work” is the mean over a line’s instructions; a sector is 32 bytes.';
  byId('tables').append(...data.counted.map((code) => makeCounterCard(code, columns, most)));
}
