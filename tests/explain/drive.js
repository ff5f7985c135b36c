// Runs after the page's own script. It uses the page as a person would, and then replaces it with a
// report of what it saw, with one "name: text" on each line.
addEventListener('load', async () => {
  await ready;
  const seen = [];
  const note = (name, value) => seen.push(`${name}: ${value}`);
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => one(selector)?.textContent.trim();
  const press = (...keys) => keys.forEach((key) =>
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})));
  const look = (name) => note(name, [
    text('[aria-pressed=true]'),
    text('#step').split(',')[0],
    `row ${all('.figure .step').indexOf(one('.figure .step.current'))}`,
    `line ${all('#source li').indexOf(one('#source [aria-current]')) + 1}`,
    text('#thread'),
  ].join(' | '));

  note('heading', text('h1'));
  note('first line', text('#source li'));
  note('finding', text('.finding summary'));
  note('race label', text('.figure [data-finding] text'));
  note('picture', text('.figure .title'));
  note('counters', all('#tables h3').map((heading) => heading.textContent).join(' | '));
  note('kernel', text('#tables .kernel'));
  all('#tables .card:first-child tr[data-line]').find((row) => row.textContent.includes('in[i]'))?.choose();
  note('chosen row', [...one('#tables tr.current')?.children ?? []].slice(1, 3).map((cell) => cell.textContent).join(' | '));
  note('ptx', one('#tables .ptx pre')?.textContent.replaceAll('\n', ' '));
  note('nsight', all('#nsight code').map((name) => name.textContent).join(' '));
  note('colours', [getComputedStyle(document.body).backgroundColor,
                   getComputedStyle(one('.figure .paper') ?? document.body).fill].join(' '));
  note('faults drawn', all('.figure [data-finding]').length);
  look('start');
  const costs = () => all('.cost').map((cost) => cost.textContent).join(' | ');
  note('costs', costs());
  note('cells', ['.own', '.clash', '.other'].map((look) => all(`.cells ${look}`).length).join(' '));
  if (costs() !== '') {
    press('Home');
    note('first costs', costs());
  }
  press('ArrowLeft');
  for (const keys of ['Home', 'ArrowUp', 'ArrowDown', 'ArrowDown ArrowRight', 'w', 'End', 'v v v', 'v Home']) {
    press(...keys.split(' '));
    look(keys);
  }
  one('#blocks').dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowDown', bubbles: true}));
  look('from the menu');
  const width = () => one('.figure, .cells, #picture p').getBoundingClientRect().width;
  const before = width();
  press('+');
  note('zoom', (width() / before).toFixed(1));
  press('r', 'r');
  look('r');

  // Every step of every view of every block.
  for (let block = 0; block < all('#blocks option').length; ++block, press('b')) {
    for (let view = 0; view < views().length; ++view, press('v')) {
      press('Home');
      for (let step = 0; step < (shown()?.block.rows.length ?? 0) + data.launches.length; ++step) press('ArrowDown');
    }
  }
  note('intruders', all('#intruder, img').length);
  note('links', all('[src], [href]').length + performance.getEntriesByType('resource').length);
  note('problems', problems.length === 0 ? 'none' : problems.join(', '));
  document.documentElement.textContent = `\n${seen.join('\n')}\n`;
});
