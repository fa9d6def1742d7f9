import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { installOnce } from './cache.ts';
import type { Report } from './keep-running.ts';
import { packageFile } from './package-file.ts';
import { findProgram } from './programs.ts';

/** Runs Kafka, Connect or a stock tool: `java -cp classpath MAIN_CLASS …`. */
export interface KafkaTools {
  java: string;
  classpath: string;
}

/** Named in full: for a bare prefix, Maven hides a network failure behind "no plugin found". */
const COPY_JARS = 'org.apache.maven.plugins:maven-dependency-plugin:3.7.0:copy-dependencies';

function findJava(report: Report, signal?: AbortSignal): Promise<string> {
  const check = { args: ['-version'], output: /version "(1[7-9]|[2-9]\d)/ };
  return findProgram('java', 'openjdk=21', report, { title: 'Java 17 or later', check, signal });
}

/** The cache folder that holds a pom's dependencies, fetched by Maven the first time. */
export async function fetchJars(
  pom: string,
  title: string,
  report: Report,
  signal?: AbortSignal,
): Promise<string> {
  const hash = createHash('sha256')
    .update(await readFile(pom))
    .digest('hex');
  return installOnce({
    name: `jars-${hash.slice(0, 12)}`,
    title,
    report,
    signal,
    async command(folder) {
      const file = await findProgram('mvn', 'maven', report, { title: 'Maven', signal });
      return {
        file,
        args: ['-B', '-q', '-f', pom, COPY_JARS, `-DoutputDirectory=${folder}`],
        env: { JAVA_HOME: await javaHome(await findJava(report, signal)) },
      };
    },
  });
}

/** Maven must run on the Java that was found, which may be on neither PATH nor JAVA_HOME. */
async function javaHome(java: string): Promise<string> {
  const { stderr } = await execa(java, ['-XshowSettings:properties', '-version']);
  return /java\.home = (.*)/.exec(stderr)?.[1] ?? '';
}

export async function findKafkaTools(report: Report, signal?: AbortSignal): Promise<KafkaTools> {
  const java = await findJava(report, signal);
  const jars = await fetchJars(packageFile('infra/pom.xml'), 'Apache Kafka', report, signal);
  return { java, classpath: join(jars, '*') };
}
