// The view of memory: which thread touches which cell in one step, and what that costs the chosen
// warp. The simulator has already counted the bank passes and the sectors, and this shows why there
// are so many.

const BANKS = 32;
const WORD = 4;
const SECTOR = 32;
const LINE = 128;
const MOST_ACCESSES_SHOWN = 4;
const MOST_GRID_ROWS = 66;
const MOST_GRID_COLUMNS = 132;

const range = (length) => Array.from({length}, (_, index) => index);
const distinct = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
const warpMaking = (operation) => warpOf(effectsIn(operation)[0].thread);

// For each `size` bytes of memory that the operations reach, the effects there.
function effectsByCell(operations, size) {
  const cells = new Map();
  for (const operation of operations) {
    for (const effect of effectsIn(operation)) {
      for (let cell = Math.floor(effect.offset / size); cell * size < effect.offset + operation.bytes; ++cell) {
        cells.set(cell, [...cells.get(cell) ?? [], effect]);
      }
    }
  }
  return cells;
}

// A cell of the chosen warp shows the lane that touches it, or a star if several do.
function makeCell(className, effects, hasRoom = true) {
  if (!effects) return make('div', className);
  const threads = distinct(effects.map(({thread}) => thread));
  const lane = threads.length > 1 ? '∗' : threads[0] % data.warpSize;
  const cell = make('div', className, hasRoom && className.includes('own') ? lane : '');
  cell.classList.toggle('chosen', threads.includes(state.thread));
  cell.dataset.thread = threads[0];
  cell.title = effects.slice(0, MOST_EFFECTS_SHOWN).map((effect) => `${threadName(effect.thread)} ${phrase(effect)}`).join('\n');
  return cell;
}

// `rows` are pairs of a label and its cells.
function makeGrid(heading, columnLabels, rows, cellWidth = 14) {
  const axis = (label) => make('div', 'axis', label);
  const grid = make('div', 'cells', axis(''), ...columnLabels.map(axis),
                    ...rows.slice(0, MOST_GRID_ROWS).flatMap(([label, cells]) => [axis(label), ...cells]));
  grid.style.gridTemplateColumns = `max-content repeat(${columnLabels.length}, ${cellWidth}px)`;
  grid.style.zoom = state.zoom;
  const more = rows.length > MOST_GRID_ROWS ? `, but for the last ${rows.length - MOST_GRID_ROWS} rows` : '';
  return make('div', '', make('h3', '', heading + more), grid);
}

const everyFourth = (count) => range(count).map((column) => (column % 4 === 0 && column < 100 ? column : ''));

// The words that the warp requests from each bank. A bank serves one word in each pass.
function wordsByBank(operation) {
  const banks = range(BANKS).map(() => []);
  for (const [word, effects] of effectsByCell([operation], WORD)) banks[word % BANKS].push(effects);
  return banks;
}

// An array of two or more dimensions is drawn in its declared shape, and any other with a column
// for each bank.
function makeTile(operation, others, clashes) {
  const {name, bytes, strides} = data.buffers[operation.buffer];
  const declared = strides.length > 0 && strides.at(-1) / operation.bytes <= MOST_GRID_COLUMNS;
  const size = declared ? operation.bytes : WORD;
  const columns = declared ? Math.ceil(strides.at(-1) / size) : BANKS;
  const [own, all] = [effectsByCell([operation], size), effectsByCell(others, size)];
  const cellAt = (cell) => (cell * size >= bytes ? makeCell('blank')
    : own.has(cell) ? makeCell(clashes(cell * size) ? 'own clash' : 'own', own.get(cell), false)
    : makeCell(all.has(cell) ? 'other' : '', all.get(cell)));
  const count = Math.ceil(bytes / size / columns);
  const rows = count <= MOST_GRID_ROWS ? range(count) : distinct([...own.keys()].map((cell) => Math.floor(cell / columns)));
  return makeGrid(declared ? `${name}, in rows of ${columns}` : `${name}, in rows of ${BANKS} words`, everyFourth(columns),
                  rows.map((row) => [row, range(columns).map((column) => cellAt(row * columns + column))]), 7);
}

function sharedParts(operation, others) {
  const {passes, fewestPasses} = operation;
  const banks = wordsByBank(operation);
  const isCrowded = (bank) => passes > fewestPasses && bank.length > fewestPasses;
  const queue = range(Math.max(...banks.map((bank) => bank.length))).map((pass) => [pass + 1, banks.map((bank) =>
    makeCell(!bank[pass] ? 'blank' : isCrowded(bank) ? 'own clash' : 'own', bank[pass]))]);
  return {
    wasteful: passes > fewestPasses,
    cost: passes > fewestPasses ? `Bank conflict: ${passes} passes, where ${fewestPasses} would do`
      : `No bank conflict: ${counted(passes, 'pass', 'passes')}`,
    grids: [makeTile(operation, others, (offset) => isCrowded(banks[Math.floor(offset / WORD) % BANKS])),
            makeGrid('The banks across, and the passes down', everyFourth(BANKS), queue)],
  };
}

function globalParts(operation) {
  const words = effectsByCell([operation], WORD);
  const sectors = effectsByCell([operation], SECTOR);
  const used = effectsByCell([operation], 1).size;
  const cellAt = (word) => makeCell(
    (words.has(word) ? 'own' : sectors.has(Math.floor(word * WORD / SECTOR)) ? 'wasted' : '') +
    (word * WORD % SECTOR === 0 ? ' sector' : ''), words.get(word));
  const rows = distinct([...effectsByCell([operation], LINE).keys()]).map((line) =>
    [`byte ${line * LINE}`, range(LINE / WORD).map((word) => cellAt(line * LINE / WORD + word))]);
  return {
    wasteful: operation.sectors > Math.ceil(used / SECTOR) + 1,
    cost: `${counted(operation.sectors, 'sector')}: ${operation.sectors * SECTOR} bytes move, and ${used} are used`,
    grids: [makeGrid('A row is a line of 128 bytes, in four sectors', range(LINE / WORD).map(() => ''), rows)],
  };
}

function makeMemoryView(row) {
  const warp = warpOf(state.thread);
  const accesses = (row?.operations ?? []).filter(({passes, sectors}) => passes + sectors > 0);
  const own = accesses.filter((operation) => warpMaking(operation) === warp);
  const block = positionName('block', shown().launch.grid, shown().block.index);
  const cards = own.slice(0, MOST_ACCESSES_SHOWN).map((operation) => {
    const others = accesses.filter(({site, buffer}) => site === operation.site && buffer === operation.buffer);
    const {wasteful, cost, grids} = operation.passes > 0 ? sharedParts(operation, others) : globalParts(operation);
    const verb = ['reads', 'writes', 'atomically updates'][operation.action];
    return make('div', 'card', make('h2', '', `Warp ${warp} of ${block} ${verb} ${operation.name}`),
                make('p', wasteful ? 'cost bad' : 'cost', cost), make('div', 'memory', ...grids));
  });
  const note = own.length === 0 ? `Warp ${warp} of ${block} touches no shared or global memory in this step.`
    : 'Solid cells are this warp’s, and pale blue ones those of other warps or rounds. ' +
      'Solid red ones wait for a bank, and pale red ones go unused.' +
      (own.length > cards.length ? ` The warp makes ${own.length - cards.length} more accesses here.` : '');
  const isWasteful = (card) => card.querySelector('.bad') !== null;
  return [make('p', 'note', note), ...cards.sort((a, b) => isWasteful(b) - isWasteful(a))];
}
