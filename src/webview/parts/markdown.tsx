import "./markdown.css";
import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import { useMemo } from "preact/hooks";

const WEB_ADDRESS = /^https?:\/\//i;

function makeParser() {
  // An image would be fetched, and a reference's definition would not be shown.
  const parser = new MarkdownIt({ html: false, breaks: true }).disable(["image", "reference"]);
  parser.validateLink = (address) => WEB_ADDRESS.test(address);
  // A column's alignment is an inline style, which the page's policy refuses.
  parser.renderer.rules.th_open = () => "<th>";
  parser.renderer.rules.td_open = () => "<td>";
  return parser;
}

// Made at its first use, since every panel would pay for it on opening.
let shared: ReturnType<typeof makeParser> | undefined;

const ALLOWED = {
  ALLOWED_TAGS: "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul".split(
    " ",
  ),
  ALLOWED_ATTR: ["href", "start"],
  ADD_URI_SAFE_ATTR: ["start"],
  ALLOWED_URI_REGEXP: WEB_ADDRESS,
};

// A link's text can say anything, so its tooltip says where it leads.
DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  const address = element.getAttribute("href");
  if (address) element.setAttribute("title", address);
});

/** An agent's Markdown. HTML in it shows as text, and only web links are links. */
export function Markdown({ text }: { text: string }) {
  const html = useMemo(() => {
    shared ??= makeParser();
    return DOMPurify.sanitize(shared.render(text), ALLOWED);
  }, [text]);
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}
