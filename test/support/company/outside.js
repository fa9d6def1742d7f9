import { startMarketplace } from '../../../services/demo/stand-ins/marketplace.ts';
import { startProviderStandIns } from '../../../services/demo/stand-ins/providers.ts';

/** Stand-ins for the providers and the marketplace, and the settings that point Milepost at them. */
export async function startOutside() {
  const [providers, market] = await Promise.all([startProviderStandIns(), startMarketplace()]);
  const withoutTwilio = Object.entries(providers.env).filter(([name]) => !name.startsWith('TWILIO_'));
  return {
    ...providers,
    market,
    env: { ...Object.fromEntries(withoutTwilio), MILEPOST_ALLOW_HOSTS: '127.0.0.1' },
    close: () => Promise.all([providers.close(), market.close()]),
  };
}
