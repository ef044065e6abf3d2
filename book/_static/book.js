// What the theme leaves undone. The pages read well without it.

// A line may break on either side of maths, which would strand a bracket or a comma.
function keepPunctuationWithMaths() {
  const take = (node, pattern) => {
    const found = node?.nodeType === Node.TEXT_NODE && node.data.match(pattern);
    if (found) node.data = node.data.replace(pattern, "");
    return found ? found[0] : "";
  };
  for (const maths of document.querySelectorAll("article span.math")) {
    const [before, after] = [take(maths.previousSibling, /\($/), take(maths.nextSibling, /^[.,;:?)]+/)];
    if (!before && !after) continue;
    const whole = Object.assign(document.createElement("span"), { className: "unbroken" });
    maths.replaceWith(whole);
    whole.append(before, maths, after);
  }
}

window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  keepPunctuationWithMaths();
});

// A plain link shows a notebook as a page of JSON when the site is opened from disk, and on some servers.
// Such a page may still load a script, so site_hooks.py wraps each notebook in one that calls saveNotebook.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href$='.ipynb']");
  if (link?.protocol !== location.protocol || link.host !== location.host) return;
  event.preventDefault();
  document.head.append(Object.assign(document.createElement("script"), { src: link.href + ".js" }));
});

function saveNotebook(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// On a phone a menu is a dialog, which would go on covering the section that was chosen.
document.addEventListener("click", (event) => event.target.closest("a[href]")?.closest("dialog")?.close());

// The menu is longer than a window, so it is scrolled to the page that is open.
function showPageInMenu() {
  const entry = document.querySelector(".bd-docs-nav a.current");
  const menu = entry?.closest(".bd-sidebar-primary");
  if (!menu) return;
  const { top, bottom } = entry.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) menu.scrollTop += top - innerHeight / 2;
}

window.addEventListener("load", showPageInMenu);
document.addEventListener("click", (event) => event.target.closest(".primary-toggle") && requestAnimationFrame(showPageInMenu), true);

// Paper is white, so a page is printed in the light theme.
window.addEventListener("beforeprint", () => {
  const root = document.documentElement.dataset;
  const onScreen = root.theme;
  root.theme = "light";
  window.addEventListener("afterprint", () => (root.theme = onScreen), { once: true });
});
