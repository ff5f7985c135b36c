// Goes after the page's own script. It moves on, reloads the page, and goes back.
addEventListener('load', async () => {
  await ready;
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  const place = () => `${document.querySelector('[aria-pressed=true]').textContent} ${byId('step').textContent}`;
  if (window.name === '') {
    ['End', 'v', 'Home'].forEach(press);
    window.name = place();
    setTimeout(() => location.reload());
    return;
  }
  const reloaded = place();
  addEventListener('popstate', () => {
    document.documentElement.textContent =
      `\nleft: ${window.name}\nreloaded: ${reloaded}\nback: ${place()}\nproblems: ${problems.join(', ') || 'none'}\n`;
  });
  history.back();
});
