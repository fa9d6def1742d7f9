import { claimFormat } from '../base/formats.ts';
import type { FindTenant, Job, Platform } from '../base/job.ts';
import { tenantPreferences } from './preferences.ts';
import { createRecipients } from './recipients/index.ts';

export function createCourier(platform: Platform, _accounts: { findTenant: FindTenant }): Job {
  const preferences = tenantPreferences(platform.db);
  const recipients = createRecipients(platform, preferences.of);

  return {
    name: 'courier',
    routes: [...recipients.routes, ...preferences.routes],
    async prepare() {
      await claimFormat(platform.db, 'courier', 1);
      await recipients.prepare();
    },
  };
}
