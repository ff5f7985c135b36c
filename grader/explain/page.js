// The page's controller: it steps through the pictures, and keeps the source and the values in
// step. Only the SVG figures that warplab drew are inserted as markup. Everything else is inserted
// as text, so a student's source cannot inject any.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const VIEWS = ['launches', 'block', 'warp', 'memory', 'fault'];
const SHUFFLE = 3;  // TracedOperation::kShuffle
const MOST_EFFECTS_SHOWN = 6;

const keptBlocks = [];  // {launch, block} for each block whose steps the page holds
const state = {view: 'launches', keptIndex: 0, launch: 0, step: 0, thread: 0, zoom: 1,
               fault: -1, finding: null, pictured: 0, row: 0};  // the last two are for the view of a fault
const drawn = {figure: null, file: null};

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const counted = (n, noun, plural = noun + 's') => `${n.toLocaleString('en')} ${n === 1 ? noun : plural}`;
const shown = () => keptBlocks[state.keptIndex];
const views = () => VIEWS.filter((view) => view !== 'fault' || data.findings.some(hasPicture));
const warpOf = (thread) => Math.floor(thread / data.warpSize);
const linesOf = (sources, file) => (Object.hasOwn(sources, file) ? sources[file] : '').split('\n');

// "thread 5", "thread (5, 2)"
function positionName(noun, [x, y, z], index) {
  const at = [index % x, Math.floor(index / x) % y, Math.floor(index / x / y)];
  return y * z === 1 ? `${noun} ${index}` : `${noun} (${at.slice(0, z > 1 ? 3 : 2).join(', ')})`;
}

const keptIndexOf = (number, index) =>
  keptBlocks.findIndex(({launch, block}) => launch.number === number && block.index === index);

// The text is gzip in base64, with a header line and a trailer line around it.
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text.split('\n').slice(1, -2).join('')), (c) => c.charCodeAt(0));
  const source = new ReadableStream({start(stream) { stream.enqueue(bytes); stream.close(); }});
  const reader = source.pipeThrough(new DecompressionStream('gzip'))
    .pipeThrough(new TextDecoderStream()).getReader();
  let json = '';
  for (let part; !(part = await reader.read()).done;) json += part.value;
  return JSON.parse(json);
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function makeTable(headings, rows) {
  const head = make('tr', '', ...headings.map((heading) => make('th', '', heading)));
  return make('table', '', make('thead', '', head), make('tbody', '', ...rows));
}

function scrollWithin(box, element) {
  if (element) box.scrollTop = element.offsetTop - box.clientHeight / 2;
}

// The values of a step.

function effectsIn(operation) {
  return operation.parsed ??= operation.effects.split('\n').filter(Boolean).map((line) => {
    const [thread, offset, element, value, sender, origin] = line.split('\t');
    return {action: operation.action, thread: Number(thread), offset: Number(offset), element, value, sender, origin};
  });
}

function effectsOf(row) {
  return row.byThread ??= row.operations.flatMap(effectsIn).reduce((byThread, effect) => {
    (byThread[effect.thread] ??= []).push(effect);
    return byThread;
  }, {});
}

const threadName = (thread, noun = 'thread') => positionName(noun, shown().launch.block, Number(thread));

function phrase({action, element, value, sender}) {
  // In the order of TracedOperation::Action.
  return [
    `reads ${element} = ${value}`,
    `writes ${element} ← ${value}`,
    `atomic on ${element} with ${value}`,
    `gets ${value} from ${threadName(sender)}`,
    `gets ${value}`,
    'uses a bad address',
  ][action];
}

function phraseWithOrigin(effect) {
  if (effect.sender === '' || effect.action === SHUFFLE) return phrase(effect);
  const when = effect.origin === '' ? '' : ` in step ${Number(effect.origin) + 1}`;
  return `${phrase(effect)} (written by ${threadName(effect.sender)}${when})`;
}

function phrasesOf(row, thread, describe) {
  const effects = effectsOf(row)[thread] ?? [];
  const phrases = effects.slice(0, MOST_EFFECTS_SHOWN).map(describe);
  if (effects.length > phrases.length) phrases.push(`and ${effects.length - phrases.length} more`);
  return phrases;
}

function summaryOf(row) {
  const active = [...row.threads].flatMap((flag, thread) => (flag === '1' ? [thread] : []));
  const threads = counted(active.length, 'thread');
  const absent = [...row.absent].filter((flag) => flag === '1').length;
  if (absent > 0) return `Broken ${row.deeds[0]}: it waits for ${counted(absent, 'thread')} in vain.`;
  if (row.kind === 'block-barrier') {
    return `Block barrier: ${threads} of ${row.threads.length} wait here until all have come.`;
  }
  const who = `${threads} in ${counted(new Set(active.map(warpOf)).size, 'warp')}`;
  if (row.kind === 'warp-barrier') return `Warp barrier: ${who}. No warp waits for another.`;
  return `${who}: ${row.deeds.join(', ')}${row.rounds > 1 ? `, ${row.rounds} times over` : ''}.`;
}

function describeThread(row) {
  if (row.absent[state.thread] === '1') return 'is awaited, but never comes';
  if (row.kind === 'unrecorded') return row.threads[state.thread] === '1' ? 'goes wrong' : 'was not recorded';
  if (row.threads[state.thread] !== '1') return 'is idle';
  const plain = {work: 'computes in its registers', stopped: 'is here when the run ends'};
  return phrasesOf(row, state.thread, phraseWithOrigin).join('; ') || (plain[row.kind] ?? 'waits');
}

function showValues(row) {
  const first = warpOf(state.thread) * data.warpSize;
  const lines = [];
  for (let thread = first; thread < first + data.warpSize; ++thread) {
    const phrases = phrasesOf(row, thread, phrase);
    if (phrases.length === 0) continue;
    lines.push(make('tr', thread === state.thread ? 'current' : '',
                    make('td', '', threadName(thread, '').trim()), make('td', '', phrases.join('\n'))));
  }
  if (lines.length === 0) return;
  byId('values').append(makeTable(['thread', `in warp ${warpOf(state.thread)}`], lines));
  scrollWithin(byId('values'), byId('values').querySelector('.current'));
}

// The source.

// Highlights the line of `usual`, or after a jump to a finding, that finding's first line.
function showSource(usual) {
  const site = state.view === 'fault' ? usual : data.findings[state.finding]?.sites[0] ?? usual;
  const file = site?.file ?? drawn.file ?? Object.keys(data.sources).at(-1);
  if (drawn.file !== file) {
    drawn.file = file;
    byId('file').textContent = file;
    byId('source').replaceChildren(...linesOf(data.sources, file).map((line) => make('li', '', line)));
  }
  const linesAmong = (sites) => new Set(sites.filter((s) => s.file === file).map((s) => s.line));
  const blamed = linesAmong(data.findings.flatMap((finding) => finding.sites));
  const runs = linesAmong(shown()?.block.rows.map((row) => row.site) ?? []);
  [...byId('source').children].forEach((item, index) => {
    item.classList.toggle('blamed', blamed.has(index + 1));
    item.classList.toggle('runs', runs.has(index + 1));
    if (index + 1 === site?.line) item.setAttribute('aria-current', 'step');
    else item.removeAttribute('aria-current');
  });
  scrollWithin(byId('source'), byId('source').querySelector('[aria-current]'));
  for (const line of document.querySelectorAll('#tables .card:first-child tr[data-line]')) {
    if (line.dataset.file === file && Number(line.dataset.line) === site?.line) line.choose();
  }
}

// The picture.

const stepBoxes = () => [...byId('picture').querySelectorAll('.step')];

function gridOf() {
  const {left, pitch, gap, first, count} = Object.fromEntries(
    Object.entries(byId('picture').querySelector('.steps').dataset).map(([k, v]) => [k, Number(v)]));
  const xOf = (thread) => left + pitch * (thread - first + 0.5) + gap * warpOf(thread - first);
  const yOf = (box) => box.y.baseVal.value + box.height.baseVal.value / 2;
  return {pitch, first, count, xOf, yOf, holds: (thread) => thread >= first && thread < first + count};
}

// Outlines the chosen thread, and draws a curve from each thread that its values come from.
function pointAtThread(row) {
  const {pitch, xOf, yOf, holds} = gridOf();
  const boxes = stepBoxes();
  const radius = Math.max(pitch / 2, 5);
  const [x, y] = [xOf(state.thread), yOf(boxes[state.step])];
  let outline = `M${x - radius} ${y - 12}h${2 * radius}v24h${-2 * radius}z`;
  for (const effect of (effectsOf(row)[state.thread] ?? []).slice(0, MOST_EFFECTS_SHOWN)) {
    const origin = effect.action === SHUFFLE ? state.step - 1 : effect.origin === '' ? -1 : Number(effect.origin);
    if (origin < 0 || origin === state.step || !holds(Number(effect.sender))) continue;
    const [fromX, fromY] = [xOf(Number(effect.sender)), yOf(boxes[origin]) + Math.min(radius, 10)];
    const bend = (y - 12 - fromY) * 0.3;
    outline += `M${fromX} ${fromY}C${fromX} ${fromY + bend} ${x} ${y - 12 - bend} ${x} ${y - 12}`;
  }
  const layer = boxes[0].parentNode.parentNode;
  const pointer = document.createElementNS(layer.namespaceURI, 'path');
  pointer.setAttribute('class', 'pointer');
  pointer.setAttribute('d', outline);
  layer.insertBefore(pointer, layer.querySelector('[data-finding]'));
}

// Keeps the columns' headings and the legend in sight, while the rows scroll between them.
function pinHeadingsAndLegend(svg) {
  const {width} = svg.viewBox.baseVal;
  for (const [name, place] of [['headings', 'top'], ['legend', 'bottom']]) {
    const part = svg.querySelector(`.${name}`);
    if (!part?.firstElementChild) continue;
    const {y, height} = part.getBBox();
    const strip = svg.cloneNode(false);
    strip.setAttribute('class', `figure pinned ${place}`);
    strip.setAttribute('viewBox', `0 ${y - 4} ${width} ${height + 8}`);
    strip.setAttribute('aria-hidden', 'true');
    strip.removeAttribute('height');
    strip.append(part);
    byId('picture').append(strip);
  }
}

function showFault() {
  if (!hasPicture(data.findings[state.pictured])) state.pictured = data.findings.findIndex(hasPicture);
  const {picture, message} = data.findings[state.pictured];
  state.row = clamp(state.row, 0, picture.rows.length - 1);
  const {column, site, words} = picture.rows[state.row];
  drawn.figure = null;
  const view = makeFaultView(picture, data.sources);
  byId('picture').replaceChildren(view);
  view.classList.toggle('compact', byId('picture').scrollHeight > byId('picture').clientHeight);
  byId('picture').querySelector(`[data-row="${state.row}"]`).classList.add('current');
  byId('step').textContent = `Finding ${state.pictured + 1}` +
    (site.line > 0 ? `, at ${site.file.split('/').at(-1)}:${site.line}` : '');
  byId('summary').textContent = `${message}.`;
  byId('thread').append(make('b', '', column === null ? '' : `${picture.threads[column]}: `), `${words}.`);
  showSource(site.line > 0 ? site : undefined);
}

function showPicture() {
  if (state.view === 'memory') {
    drawn.figure = null;
    byId('picture').replaceChildren(...makeMemoryView(shown().block.rows[state.step]));
    return;
  }
  const figure = state.view === 'launches' ? data.figure
    : state.view === 'block' ? shown().block.figure : shown().block.warps[warpOf(state.thread)];
  if (drawn.figure !== figure) {
    byId('picture').innerHTML = drawn.figure = figure;
    pinHeadingsAndLegend(byId('picture').firstElementChild);
  }
  // A figure never shrinks, since its labels would too.
  const svg = byId('picture').firstElementChild;
  const {width} = svg.viewBox.baseVal;
  for (const part of byId('picture').children) {
    part.style.width = `${state.zoom * clamp(byId('picture').clientWidth, width, 1.25 * width)}px`;
  }
  svg.querySelector('.pointer')?.remove();
  for (const block of svg.querySelectorAll('[data-block]')) {
    if (keptIndexOf(Number(block.dataset.launch), Number(block.dataset.block)) < 0) delete block.dataset.block;
  }
  const current = state.view === 'launches' ? state.launch : state.step;
  stepBoxes().forEach((box, index) => box.classList.toggle('current', index === current));
}

function showLaunch() {
  const launch = data.launches[state.launch];
  byId('step').textContent = launch ? `Launch ${launch.number} of ${data.launchCount}` : 'No launch';
  byId('summary').textContent = !launch ? 'The code launched no kernel.'
    : `${launch.kernel} runs as ${counted(launch.gridSize, 'block')} of ${counted(launch.blockSize, 'thread')}.`;
  const first = keptBlocks.find((entry) => entry.launch === launch);
  if (first) byId('thread').append('Click an underlined block, or press v, to look inside.');
  showSource(launch?.sites[0] ?? first?.block.rows[0]?.site);
}

function showStep() {
  const {rows} = shown().block;
  const row = rows[state.step];
  byId('step').textContent = row ?
    `Step ${state.step + 1} of ${rows.length}, at ${row.site.file.split('/').at(-1)}:${row.site.line}` : 'No steps';
  byId('summary').textContent = row ? summaryOf(row) : 'This block does nothing yet.';
  showSource(row?.site);
  if (!row) return;
  byId('thread').append(make('b', '', `${threadName(state.thread, 'Thread')} `),
                        `${describeThread(row)}.`);
  showValues(row);
  if (state.view !== 'memory') pointAtThread(row);
}

// The picture ends where the window does, so that whatever it scrolls to is in sight.
function fitToWindow() {
  const top = byId('picture').getBoundingClientRect().top + scrollY;
  byId('picture').style.maxHeight = `${Math.max(innerHeight - top - 8, 300)}px`;
}

function show() {
  if (!views().includes(state.view)) state.view = 'block';
  if (keptBlocks.length === 0 && state.view !== 'fault') state.view = 'launches';
  state.launch = clamp(state.launch, 0, data.launches.length - 1);
  if (shown()) {
    state.step = clamp(state.step, 0, shown().block.rows.length - 1);
    state.thread = clamp(state.thread, 0, shown().launch.blockSize - 1);
  }
  for (const button of document.querySelectorAll('[data-view]')) {
    button.setAttribute('aria-pressed', button.dataset.view === state.view);
    button.hidden = !views().includes(button.dataset.view);
  }
  byId('left-out').hidden = state.view === 'fault';
  fitToWindow();
  byId('blocks').selectedIndex = state.keptIndex;
  byId('thread').replaceChildren();
  byId('values').replaceChildren();
  if (state.view === 'fault') return showFault();
  showPicture();
  if (state.view === 'launches') showLaunch();
  else showStep();
}

// Navigation.

function goToBlock(keptIndex) {
  if (!keptBlocks[keptIndex]) return;
  if (keptBlocks[keptIndex].launch !== shown().launch) state.step = 0;
  state.keptIndex = keptIndex;
  state.launch = data.launches.indexOf(shown().launch);
  if (state.view === 'launches' || state.view === 'fault') state.view = 'block';
}

function goToStep(step) {
  if (state.view === 'fault') {
    state.row = step;
    return;
  }
  if (state.view !== 'launches') {
    state.step = step;
    return;
  }
  state.launch = clamp(step, 0, data.launches.length - 1);
  const keptIndex = keptBlocks.findIndex(({launch}) => launch === data.launches[state.launch]);
  if (keptIndex >= 0) Object.assign(state, {keptIndex, step: 0});
}

function goTo({view, launch, block, step, thread, finding}) {
  const keptIndex = keptIndexOf(launch, block);
  Object.assign(state, {
    view: keptIndex < 0 && view !== 'fault' ? 'launches' : view,
    keptIndex: Math.max(keptIndex, 0),
    launch: Math.max(data.launches.findIndex(({number}) => number === launch), 0),
    step: step ?? 0,
    thread,
    finding,
  });
  if (view !== 'fault' || finding === null) return;
  const {picture: {rows}, sites} = data.findings[finding];
  state.pictured = finding;
  // The thread that lacks a fence comes first, and otherwise the finding's first line.
  const lacking = rows.find(({look}) => look === 'missing')?.column ?? null;
  state.row = Math.max(0, rows.findIndex(({look, column, site}) =>
    look === 'blamed' && (lacking === null ? site.line === sites[0]?.line : column === lacking)));
}

const faults = data.findings.flatMap((finding) => finding.viewpoints);

function goToFault(index) {
  state.fault = index % faults.length;
  if (faults.length > 0) goTo(faults[state.fault]);
}

const currentStep = () => ({launches: state.launch, fault: state.row}[state.view] ?? state.step);
const KEYS = {
  ArrowDown: () => goToStep(currentStep() + 1),
  ArrowUp: () => goToStep(currentStep() - 1),
  Home: () => goToStep(0),
  End: () => goToStep(Infinity),
  ArrowRight: () => { state.thread += 1; },
  ArrowLeft: () => { state.thread -= 1; },
  w: () => {
    const next = (warpOf(state.thread) + 1) * data.warpSize;
    state.thread = next < shown()?.launch.blockSize ? next : 0;
  },
  b: () => goToBlock((state.keptIndex + 1) % keptBlocks.length),
  v: () => { state.view = views()[(views().indexOf(state.view) + 1) % views().length]; },
  f: () => goToFault(state.fault + 1),
  r: () => KEYS.f(),  // as in "race"
  '+': () => { state.zoom = Math.min(state.zoom * 1.5, 8); },
  '-': () => { state.zoom = Math.max(state.zoom / 1.5, 1); },
};

// The browser's Back button returns to the previous view or block. `runId` identifies this run,
// so that a regenerated page ignores the position that was saved for the old one.
const runId = JSON.stringify([data.start, data.sources, data.circumstances]);

function act(change) {
  const {view, keptIndex} = state;
  state.finding = null;
  change();
  show();
  scrollToStep();
  const moved = view !== state.view || keptIndex !== state.keptIndex;
  history[moved ? 'pushState' : 'replaceState']({runId, state}, '');
}

function restore(saved) {
  if (saved?.runId === runId) Object.assign(state, saved.state);
  show();
  scrollToStep();
  history.replaceState({runId, state}, '');
}

function scrollToStep() {
  const picture = byId('picture');
  const step = picture.querySelector('.step.current, .event.current')?.getBoundingClientRect();
  const {top, bottom} = picture.getBoundingClientRect();
  const end = Math.min(bottom, innerHeight);
  if (step && (step.top < top + (state.view === 'fault' ? 0 : 70) || step.bottom > end - (state.view === 'fault' ? 0 : 60))) picture.scrollTop += step.top - (top + end) / 2;
  const pointer = picture.querySelector('.pointer');
  if (pointer) {
    const svg = picture.firstElementChild;
    const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
    const x = gridOf().xOf(state.thread) * scale;
    picture.scrollLeft = x < picture.clientWidth - 40 ? 0 : x - picture.clientWidth / 2;
  }
}

function pick(event) {
  if (state.view === 'fault') return goToStep(Number(event.target.closest('[data-row]')?.dataset.row ?? state.row));
  const target = event.target.closest('[data-block], [data-thread]')?.dataset;
  if (target?.block) goToBlock(keptIndexOf(Number(target.launch), Number(target.block)));
  if (target?.thread) state.thread = Number(target.thread);
  if (target) return;
  const boxes = stepBoxes();
  if (boxes.length === 0) return;
  const nearest = (items, distance) => items.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(boxes[0].getScreenCTM().inverse());
  goToStep(boxes.indexOf(nearest(boxes, (box) =>
    Math.abs(box.y.baseVal.value + box.height.baseVal.value / 2 - at.y))));
  if (state.view === 'launches') return;
  const {first, count, xOf} = gridOf();
  state.thread = nearest(Array.from({length: count}, (_, i) => first + i), (t) => Math.abs(xOf(t) - at.x));
}

// Goes to the next step that runs the clicked line.
function pickLine(event) {
  const line = [...byId('source').children].indexOf(event.target) + 1;
  const steps = (shown()?.block.rows ?? []).flatMap(({site}, step) =>
    (site.file === drawn.file && site.line === line ? [step] : []));
  if (steps.length === 0) return;
  goToBlock(state.keptIndex);
  state.step = steps.find((step) => step > state.step) ?? steps[0];
}

function listen() {
  document.addEventListener('keydown', (event) => {
    // The lists scroll with the arrow keys while they have the focus.
    const inList = event.key.length > 1 && event.target.closest?.('#values:focus-visible, #source:focus-visible');
    if (event.ctrlKey || event.metaKey || event.altKey || inList || !Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    act(KEYS[event.key]);
  });
  byId('tools').addEventListener('click', ({target: {dataset}}) => {
    if (dataset.key) act(KEYS[dataset.key]);
    if (dataset.view) act(() => { state.view = dataset.view; });
  });
  byId('blocks').addEventListener('change', (event) => {
    byId('picture').focus({preventScroll: true});
    act(() => goToBlock(event.target.selectedIndex));
  });
  addEventListener('resize', show);
  byId('findings').addEventListener('toggle', fitToWindow, true);
  addEventListener('popstate', (event) => restore(event.state));
  byId('picture').addEventListener('click', (event) => act(() => pick(event)));
  byId('source').addEventListener('click', (event) => {
    byId('picture').focus({preventScroll: true});
    act(() => pickLine(event));
  });
}

// The parts that never change.

function makeFinding(finding, index) {
  const more = finding.count > 1 ? `${finding.count - 1} more like it` : '';
  const details = [finding.where, more].filter(Boolean).join('; ');
  const summary = make('summary', '', make('b', 'kind', `${index + 1}. ${finding.severity}[${finding.kind}]: `),
                       make('b', '', finding.message), details ? ` (${details})` : '');
  if (finding.viewpoints.length > 0) {
    summary.append(make('button', '', 'Show'));
    summary.lastChild.addEventListener('click', () => act(() => goToFault(faults.indexOf(finding.viewpoints[0]))));
  }
  // The view of a fault quotes its lines already.
  const quotes = (hasPicture(finding) ? [] : finding.sites).map(({file, line}) =>
    make('pre', '', `${file}:${line} | ${(linesOf(data.sources, file)[line - 1] ?? '').trim()}`));
  const see = finding.section ? ` See ${finding.handout}, “${finding.section}”.` : '';
  const box = make('details', `finding ${finding.severity}`, summary, ...quotes,
                   make('p', '', finding.explanation + see));
  box.open = index === 0;
  return box;
}

function showHead() {
  const errors = data.findings.filter((finding) => finding.severity === 'error').length;
  byId('circumstances').textContent =
    [data.circumstances, `traced on the simulator with ${data.warpSize} lanes`].filter(Boolean).join(' · ');
  byId('verdict').textContent = errors > 0 ? `✗ ${counted(errors, 'error')}`
    : data.exitCode !== 0 ? `✗ The program exited with status ${data.exitCode}` : '✓ No error in this run';
  byId('verdict').classList.toggle('bad', errors > 0 || data.exitCode !== 0);
  byId('findings').append(...data.findings.map(makeFinding));
  byId('blocks').append(...keptBlocks.map(({launch, block}) =>
    make('option', '', `${data.launchCount > 1 ? `launch ${launch.number}, ` : ''}` +
                       positionName('block', launch.grid, block.index))));
  const blocks = data.launches.reduce((sum, launch) => sum + launch.gridSize, 0);
  byId('left-out').textContent =
    'Warps that share a row run the same line, but need not run it at the same time: only a barrier makes them wait. ' +
    (keptBlocks.length < blocks || data.launches.length < data.launchCount
      ? `The steps of ${counted(keptBlocks.length, 'block')} are kept; for another, use --launch and --block.` : '');
}

function firstStepThatPassesValues() {
  return Math.max(0, shown().block.rows.findIndex((row) => row.operations.flatMap(effectsIn).some(
    ({thread, sender}) => sender !== '' && Number(sender) !== thread)));
}

async function start() {
  for (const {launch, index, packed} of data.blocks.sort((a, b) => a.launch - b.launch || a.index - b.index)) {
    keptBlocks.push({launch: data.launches.find(({number}) => number === launch), block: {index, ...await unpack(packed)}});
  }
  showHead();
  showCounters();
  listen();
  goTo(data.start);
  state.fault = faults.findIndex(({finding}) => finding !== null && finding === state.finding);
  if (data.start.step === null && state.view !== 'launches' && shown()) state.step = firstStepThatPassesValues();
  restore(history.state);
}

const ready = start();
