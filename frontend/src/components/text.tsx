import { type ComponentChild, h } from "preact";
import { useRef, useState } from "preact/hooks";
import { copyToClipboard, setAttribute, setText } from "../browser/dom.ts";
import type { Code, MathNode, MathText, Text } from "../protocol.ts";
import { formatText } from "../text/template.ts";
import { useFrame } from "./hooks.ts";

interface TextElementProps {
  tag: "p" | "h2" | "td" | "th" | "mn";
  text: Text;
  /** The element's class. */
  tone?: Text;
  colSpan?: number;
}

/** An element whose text and class may depend on the frame. */
export function TextElement(props: TextElementProps) {
  const { tag, text, tone = "", colSpan } = props;
  const isConstant = typeof text === "string" && typeof tone === "string";
  return isConstant ? h(tag, { class: tone || undefined, colSpan }, text) : <DynamicTextElement {...props} />;
}

function DynamicTextElement({ tag, text, tone = "", colSpan }: TextElementProps) {
  const ref = useRef<HTMLElement>(null);
  useFrame((frame) => {
    setText(ref.current, formatText(text, frame));
    setAttribute(ref.current, "class", formatText(tone, frame) || null);
  });
  return h(tag, { ref, colSpan });
}

export function EquationView({ text }: { text: MathText | null }) {
  if (!text) return null;
  return (
    <div class="equation">
      {text.lines.map((line, i) => (
        <div key={i}>
          {line.map((formula, j) => (
            <span key={j}>{renderMathNode(formula)}</span>
          ))}
        </div>
      ))}
    </div>
  );
}

function renderMathNode({ tag, children = [], text = "", attributes }: MathNode): ComponentChild {
  if (typeof text !== "string") return <DynamicTextElement tag="mn" text={text} />;
  return h(tag, { ...attributes }, text || children.map(renderMathNode));
}

export function CodeView({ widget }: { widget: Code }) {
  const ref = useRef<HTMLPreElement>(null);
  const [copiedWidget, setCopiedWidget] = useState<Code | null>(null);
  const handleCopy = async () => {
    if (ref.current) getSelection()?.selectAllChildren(ref.current);
    if (await copyToClipboard(widget.text)) setCopiedWidget(widget);
  };
  return (
    <div class="code">
      <pre ref={ref} tabIndex={0}>
        {widget.text}
      </pre>
      {widget.is_copyable && (
        <button type="button" onClick={handleCopy}>
          {copiedWidget === widget ? "Copied" : "Copy"}
        </button>
      )}
    </div>
  );
}
