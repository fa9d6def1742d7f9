import { programFor } from '../../../services/cli/program.ts';
import { operationsIn } from '../../support/furnished-tenant.js';
import { registryRoutes } from './registry.js';
import { sdkCalls } from './sdk.js';

const commandsOf = (command) =>
  command.commands.length === 0
    ? [command.name()]
    : command.commands.flatMap(commandsOf).map((rest) => `${command.name()} ${rest}`);

/** The names of all routes, commands and SDK calls, from the product itself. */
export async function allInterfaces({ instance }) {
  const routes = [...operationsIn((await instance.admin.get('/openapi.json')).body), ...registryRoutes()];
  return [...routes.map(({ name }) => name), ...commandsOf(await programFor()), ...sdkCalls];
}
