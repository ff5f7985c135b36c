// Goes after the page's own script, and replaces the page with what it shows at first.
addEventListener('load', async () => {
  await ready;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => document.querySelector(selector)?.textContent.trim();
  document.documentElement.textContent = `
line: ${all('#source li').findIndex((line) => line.hasAttribute('aria-current')) + 1}
step: ${text('#step')}
finding: ${text('.finding summary')}
picture: ${text('.figure .title')}
fault drawn: ${all('.figure [data-finding="0"]').length > 0}
problems: ${problems.join(', ') || 'none'}
`;
});
