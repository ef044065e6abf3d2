// Mends Sphinx's search for this book. book/_tools/site_search.py puts this script on the search page alone.

const SYMBOLS = {
  alpha: "α", beta: "β", delta: "δ", Delta: "Δ", epsilon: "ε", theta: "θ", lambda: "λ", mu: "μ", pi: "π", rho: "ρ",
  sigma: "σ", phi: "φ", times: "×", cdot: "·", mid: "|", le: "≤", ge: "≥", approx: "≈", pm: "±", infty: "∞",
  sqrt: "√", sum: "Σ", ln: "ln ", log: "log ", exp: "exp",
};

// An extract is plain text. A short formula is spelt out, and any other is left out.
function plainMaths(latex) {
  const text = latex
    .replace(/^\\\(|\\\)$/g, "")
    .replace(/\\(?:text|mathrm)\{([^{}]*)\}/g, "$1")
    .replace(/\\([A-Za-z]+)/g, (command, name) => SYMBOLS[name] ?? command)
    .replace(/\\[,; ]/g, " ")
    .replaceAll("\\%", "%")
    .replaceAll("{,}", ",")
    .replace(/_(\d)(?!\d)/g, (_, digit) => "₀₁₂₃₄₅₆₇₈₉"[digit])
    .replace(/\^2(?!\d)/g, "²");
  return /[\\{]/.test(text) ? "…" : text;
}

function extractText(html, anchor) {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector("article.bd-article");
  article.querySelectorAll(".headerlink, script, style, form, details.hide").forEach((node) => node.remove());
  for (const maths of article.querySelectorAll(".math")) {
    maths.textContent = maths.matches("span") ? plainMaths(maths.textContent) : " … ";
  }
  const place = (anchor && article.ownerDocument.getElementById(anchor.slice(1))) || article;
  const text = place.matches("dt") ? `${place.textContent}: ${place.nextElementSibling.textContent}` : place.textContent;
  return text.replace(/\s+/g, " ");
}

// PLACE_NAMES has the name of each glossary term and section, by its page and anchor.
function withPlace([page, title, anchor, description]) {
  const name = PLACE_NAMES[page]?.[anchor.slice(1)];
  if (!name || description) return title;
  return `${title.split(" > ")[0]} > ${name}`;
}

// Of results that match equally well, the glossary comes first and then the chapters.
// Every chapter says how to install, but only one page is about it.
function bonus(page, query) {
  if (page === "book/run" && /\b(install|set ?up|download|kit\b)/i.test(query)) return 200;
  if (page === "book/glossary") return 4;
  return /^book\/\d/.test(page) ? 3 : 0;
}

// As the book would spell it: with no accents or raised digits, and in British English.
function respelt(query) {
  const plain = query.normalize("NFKD").replace(/[\p{Mark}^]/gu, "").replaceAll("’", "'");
  return plain.replace(/(?<=\w{3}[iy])z(?=e|ing|ation)/gi, "s").replace(/\b(neighb|behavi|col)or/gi, "$1our");
}

document.addEventListener("DOMContentLoaded", () => {
  const search = Search.query;
  const count = (query) => Search._performSearch(...Search._parseQuery(query)).length;
  Search.query = (query) => search(count(respelt(query)) > count(query) ? respelt(query) : query);
  // A result must hold every word of the query but these, so a question would otherwise miss its answer.
  stopwords.push("can", "do", "does", "how", "i", "what", "when", "where", "why");
  Search.htmlToText = extractText;
  Scorer.score = (result) => {
    result[1] = withPlace(result);
    return result[4] + bonus(result[0], new URLSearchParams(location.search).get("q"));
  };
});

// A page opened from disk may not read its neighbours, so there search lists pages without extracts.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
