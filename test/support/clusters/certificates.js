import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** A new authority in a folder. `issue` gives the files of a certificate for 127.0.0.1: `cert`, `key`, and `both` in one. */
export async function newAuthority(dir, name = 'authority') {
  async function make(subject, ...more) {
    const [cert, key, both] = ['crt', 'key', 'pem'].map((end) => join(dir, `${name}-${subject}.${end}`));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' ');
    await execa('openssl', [...request, '-subj', `/CN=${subject}`, '-keyout', key, '-out', cert, ...more]);
    writeFileSync(both, readFileSync(key, 'utf8') + readFileSync(cert, 'utf8'));
    return { cert, key, both };
  }
  const root = await make(name);
  const leaf = ['-addext', 'basicConstraints=CA:FALSE', '-addext', 'subjectAltName=IP:127.0.0.1'];
  return { ca: root.cert, issue: (subject) => make(subject, '-CA', root.cert, '-CAkey', root.key, ...leaf) };
}
