// Goes after the page's own script, and replaces the page with what it shows at first.
addEventListener('load', async () => {
  await ready;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => document.querySelector(selector)?.textContent.trim();
  const frame = byId('picture').getBoundingClientRect();
  const isInSight = (element) => {
    const {top, bottom} = element.getBoundingClientRect();
    return top >= frame.top - 1 && bottom <= Math.min(frame.bottom, innerHeight) + 1;
  };
  // A fault of the host code has no step to draw, but its line is marked in the source.
  const showsFault = () => (state.view === 'launches'
    ? document.querySelector('#source [aria-current]')?.getBoundingClientRect().bottom <= innerHeight
    : fault.length > 0 && fault.every(isInSight));
  const fault = all('.event.blamed, .step.current, .card:first-of-type .cost');
  const sizes = all('body *')
    .filter((element) => element.getClientRects().length > 0 &&
                         [...element.childNodes].some((node) => node.data?.trim()))
    .map((element) => parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1));
  document.documentElement.textContent = `
line: ${all('#source li').findIndex((line) => line.hasAttribute('aria-current')) + 1}
view: ${text('[aria-pressed=true]')}
finding: ${text('.finding summary')}
blamed: ${all('.event.blamed b').map((words) => words.textContent).join(' | ')}
in sight: ${showsFault()}
smallest label: ${Math.min(...sizes).toFixed(1)}
problems: ${problems.join(', ') || 'none'}
`;
});
