// Where the time goes: the tables under the picture.

// A heading, the counter by which Nsight Compute's name is found, and the value.
const counterColumn = (heading, name) => [heading, name, (c) => c[name]];
const COLUMNS = [
  counterColumn('warp instructions', 'warp_instructions'),
  ['lanes at work', '', (c) => (c.warp_instructions ? c.active_lanes / c.warp_instructions : 0)],
  counterColumn('sectors loaded', 'global_load_sectors'),
  counterColumn('sectors stored', 'global_store_sectors'),
  counterColumn('bank conflicts', 'bank_conflicts'),
  counterColumn('barriers', 'barriers'),
  counterColumn('shuffles', 'shuffles'),
  counterColumn('atomics', 'atomics'),
];

const microseconds = (seconds) => `${(seconds * 1e6).toLocaleString('en', {maximumFractionDigits: 1})} µs`;
const percent = (share) => (share < 0.005 ? '·' : `${Math.round(100 * share)}%`);

function makeKernelNote({name, seconds, limit, site, registers, blocks, occupancy, occupancyLimit}) {
  if (!limit) return '';
  const where = site.line ? `, most of all on line ${site.line}` : '';
  return make('p', 'kernel', make('b', '', `${name}, ${microseconds(seconds)}: `),
              `limited by ${limit}${where}. About ${registers} registers a thread. Occupancy is ` +
              `${Math.round(100 * occupancy)}%, with ${counted(blocks, 'block')} on a multiprocessor, ` +
              `and is limited by ${occupancyLimit}.`);
}

function makeCounterCard(code, columns) {
  const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
  const cells = (counters) => columns.map(([, , value]) => make('td', '', value(counters) ? compact.format(value(counters)) : '·'));
  if (code.lines.length === 0) {
    return make('div', 'card', make('h3', '', code.name),
                make('p', 'note', 'No counters: it has no run that gets through the whole input.'));
  }
  const allSeconds = code.lines.reduce((sum, {seconds}) => sum + seconds, 0) || 1;
  const listing = make('div', 'ptx');
  const total = {};
  const rows = code.lines.map(({site, counters, seconds, ptx}) => {
    for (const [name, count] of Object.entries(counters)) total[name] = (total[name] ?? 0) + count;
    const text = site.line ? (linesOf(code.sources, site.file)[site.line - 1] ?? '').trim() : '(other code)';
    const row = make('tr', '', make('td', '', site.line || ''), make('td', 'code', text),
                     make('td', 'share', percent(seconds / allSeconds)), ...cells(counters));
    Object.assign(row.dataset, site);
    row.children[1].title = site.line ? `${site.file}:${site.line}: ${text}` : '';
    row.children[2].style.setProperty('--share', `${100 * seconds / allSeconds}%`);
    row.tabIndex = 0;
    row.choose = () => {
      for (const other of rows) other.classList.toggle('current', other === row);
      listing.replaceChildren(make('h4', '', site.line ? `The PTX of line ${site.line}` : 'The PTX of other code'),
                              make('pre', '', ptx || 'None is listed for it.'));
    };
    row.addEventListener('focus', row.choose);
    return row;
  });
  const seconds = code.lines.map((line) => line.seconds);
  rows[seconds.indexOf(Math.max(...seconds))].choose();
  return make('div', 'card',
              make('h3', '', `${code.name}: ${microseconds(code.seconds)} modelled, in ${counted(code.launches, 'launch', 'launches')}`),
              ...code.kernels.map(makeKernelNote),
              makeTable(['line', 'source', 'time', ...columns.map(([heading]) => heading)],
                        [...rows, make('tr', 'total', make('td'), make('td', '', 'in all'), make('td'), ...cells(total))]),
              listing);
}

function showCounters() {
  const all = data.counted.flatMap((code) => code.lines.map((line) => line.counters));
  const columns = COLUMNS.filter(([, , value], index) => index === 0 || all.some(value));
  byId('counters').hidden = data.counted.length === 0;
  byId('counted-at').textContent = `The optimised code, modelled for ${data.countedAt}. Nothing here ` +
    'is measured. “Time” is a line’s share of all warps’ time, with the waits for its results. ' +
    '“Lanes at work” is the mean over a line’s instructions; a sector is 32 bytes. Choose a row to see its PTX.';
  byId('tables').append(...data.counted.map((code) => makeCounterCard(code, columns)));
  byId('nsight').append(makeTable(['here', 'in Nsight Compute'], columns
    .filter(([, name]) => data.nsightNames[name])
    .map(([heading, name]) => make('tr', '', make('td', '', heading), make('td', '', make('code', '', data.nsightNames[name]))))));
}
