const log = document.querySelector("#log");
const form = document.querySelector("form");

// Strings among the children become text nodes, never markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function citation({ source, title, heading }) {
  const label = [title, heading].filter(Boolean).join(" › ");
  if (/^https?:\/\//i.test(source)) {
    return element("cite", {}, element("a", { href: source }, label || source));
  }
  return element("cite", {}, label && source ? `${label} (${source})` : label || source);
}

function render({ answer, related }) {
  const nodes = answer
    ? [element("h2", {}, answer.question), element("blockquote", {}, answer.text), citation(answer)]
    : [element("p", { className: "none" }, related.length > 0 ? "I have no answer to that. These come closest:" : "I have no answer to that.")];
  if (related.length > 0) {
    const buttons = related.map((question) => element("button", { onclick: () => ask(question) }, question));
    nodes.push(element("nav", { ariaLabel: "Related questions" }, ...buttons));
  }
  return nodes;
}

async function ask(question) {
  const reply = element("article", { className: "bot" }, "…");
  log.append(element("p", { className: "visitor" }, question), reply);
  try {
    const response = await fetch("api/ask?" + new URLSearchParams({ q: question }));
    if (!response.ok) throw new Error(await response.text());
    reply.replaceChildren(...render(await response.json()));
  } catch (error) {
    reply.replaceChildren(element("p", { className: "error" }, `That did not work: ${error.message}`));
  }
  reply.scrollIntoView({ block: "nearest" });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const question = form.q.value.trim();
  form.reset();
  if (question) ask(question);
});
