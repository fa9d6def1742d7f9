const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

// Imports run one way: schemas <- sdk <- services/base <- the jobs <- services/cli.
module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('schemas-stand-alone', { path: '^schemas/' }, { path: '^(sdk|services|infra)/' }),
    forbid('sdk-loads-no-server-code', { path: '^sdk/' }, { path: '^(services|infra)/' }),
    forbid('infra-knows-no-service', { path: '^infra/' }, { path: '^services/' }),
    forbid(
      'only-the-cli-wires-services',
      { path: '^services/([^/]+)/', pathNot: '^services/cli/' },
      { path: '^(services|infra)/', pathNot: '^services/($1|base)/' },
    ),
    forbid(
      'services-use-the-public-sdk',
      { path: '^(services|infra)/' },
      { path: '^sdk/', pathNot: '^sdk/(index|http/index)\\.ts$' },
    ),
    forbid('kafkajs-stays-in-the-sdk', { pathNot: '^sdk/kafka/' }, { path: 'node_modules/@?kafkajs' }),
    forbid(
      'no-test-code-in-the-product',
      {},
      { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
