const REMOVED =
  'script, noscript, template, link, meta, base, iframe, frame, object, embed, audio, video, svg, math';
const KEPT =
  /^(style|class|id|dir|lang|title|alt|v?align|width|height|(bg)?color|face|size|border|cell(padding|spacing)|(col|row)?span|start|role)$/;
const PLAIN_LOOK =
  'body { margin: 14px; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: break-word } :where(a) { color: #0645ad; text-decoration: underline }';

const withoutAddresses = (css: string): string =>
  css.replace(/@import[^;]*;?|url\((?!["']?data:)[^)]*\)/gi, '');

/**
 * Shows a user's HTML in the mail frame. The frame's policy is what stops scripts and requests. This takes out
 * what no policy covers (links, and hints to connect), and what would only fill the log with refusals.
 */
export function showMail(frame: HTMLIFrameElement, html: string): void {
  const page = frame.contentDocument!;
  // The frame's own parser works under the frame's policy, which allows inline styles.
  const parsed = new page.defaultView!.DOMParser().parseFromString(html, 'text/html');
  // Named images hide a document's own properties, and named fields a form's.
  const mail = Reflect.get(Document.prototype, 'documentElement', parsed);
  for (const form of mail.querySelectorAll('form'))
    Element.prototype.replaceWith.call(
      form,
      ...(Reflect.get(Node.prototype, 'childNodes', form) as NodeList),
    );
  for (const element of mail.querySelectorAll(REMOVED)) element.remove();
  for (const sheet of mail.querySelectorAll('style')) sheet.textContent = withoutAddresses(sheet.textContent);
  for (const element of mail.querySelectorAll('*')) {
    for (const { name, value } of [...element.attributes]) {
      if (name === 'style') element.setAttribute(name, withoutAddresses(value));
      else if (!KEPT.test(name) && !(name === 'src' && value.startsWith('data:image/')))
        element.removeAttribute(name);
    }
  }
  mail.firstElementChild!.prepend(Object.assign(page.createElement('style'), { textContent: PLAIN_LOOK }));
  page.documentElement.replaceWith(mail);
}
