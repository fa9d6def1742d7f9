import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { showMail } from './inert-mail.ts';
import type { Content } from './message.ts';
import './courier.css';

function MailFrame({ html }: { html: string }): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [loads, setLoads] = useState(0);
  useEffect(() => {
    const element = frame.current!;
    // Before it has loaded, the frame is a blank page under the console's own policy.
    if (loads === 0 || !element.contentDocument) return;
    showMail(element, html);
    element.style.height = `${element.contentDocument.documentElement.offsetHeight + 1}px`;
  }, [html, loads]);
  return (
    <iframe
      ref={frame}
      title="The HTML version"
      src="/mail-frame.html"
      sandbox="allow-same-origin"
      onLoad={() => setLoads((last) => last + 1)}
    />
  );
}

export const Letter = ({ subject, text, html }: Partial<Content>): VNode => (
  <article class="letter">
    {subject && <h3>{subject}</h3>}
    <p>{text}</p>
    {html && <small>HTML version, with its links off and without images from elsewhere</small>}
    {html && <MailFrame html={html} />}
  </article>
);
