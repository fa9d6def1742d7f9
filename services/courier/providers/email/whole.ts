import { Readable } from 'node:stream';
import * as base64 from 'nodemailer/lib/base64';
import type MimeNode from 'nodemailer/lib/mime-node';
import * as quotedPrintable from 'nodemailer/lib/qp';

/** A mail of texts, as nodemailer lays it out. */
export function written(node: MimeNode): string {
  const head = `${node.buildHeaders()}\r\n\r\n`;
  if (node.boundary) {
    const parts = node.childNodes.map((child) => `--${node.boundary}\r\n${written(child)}\r\n`);
    return `${head}${parts.join('')}--${node.boundary}--\r\n`;
  }
  const text = ((node.content ?? '') as string).replace(/\r\n?|\n/g, '\r\n');
  const encoding = node.getTransferEncoding();
  if (encoding === 'base64') return head + base64.wrap(base64.encode(text));
  if (encoding === 'quoted-printable') return head + quotedPrintable.wrap(quotedPrintable.encode(text));
  return head + text;
}

/** A plugin that hands a mail over in one piece. Nodemailer's own chain of streams costs more than sending it. */
export function inOnePiece({ message }: { message: MimeNode }, done: () => void): void {
  message.createReadStream = () => {
    const stream = new Readable({ read() {} });
    stream.push(written(message));
    stream.push(null);
    return stream;
  };
  done();
}
