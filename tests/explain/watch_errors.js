// Goes before the page's own script, to note whatever goes wrong in it or is fetched by it.
const problems = [];
addEventListener('error', (event) => problems.push(event.message ?? 'a resource failed'), true);
addEventListener('securitypolicyviolation', (event) => problems.push(event.blockedURI));
