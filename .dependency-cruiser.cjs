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
      { path: '^(services|infra)/', pathNot: '^services/console/app/' },
      { path: '^sdk/', pathNot: '^sdk/(index|http/index)\\.ts$' },
    ),
    forbid('kafkajs-stays-in-the-sdk', { pathNot: '^sdk/kafka/' }, { path: 'node_modules/@?kafkajs' }),
    forbid(
      'the-console-uses-only-the-public-api',
      { path: '^services/console/app/' },
      {
        pathNot:
          '^services/console/app/|^sdk/admin/reports\\.ts$|node_modules/(preact|preact-iso|uplot|leaflet|uqr|lucide|@fontsource-variable|@types)/',
      },
    ),
    forbid(
      'no-server-loads-the-app',
      { pathNot: '^services/console/app/' },
      { path: '^services/console/app/' },
    ),
    forbid(
      'no-test-code-in-the-product',
      // The console's libraries are bundled at build time.
      { pathNot: '^services/console/(app/|vite)' },
      { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
