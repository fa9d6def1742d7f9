import * as icons from 'lucide';
import type { Area } from './shell/area.ts';

/** The navigation, in its order. Each role starts in the first area that it may open. */
// prettier-ignore
export const areas: Area[] = [
  // Platform
  { section: 'Platform', title: 'Tenants', path: '/tenants', icon: icons.Building2, roles: ['operator'], global: true, load: () => import('./accounts/tenants.tsx') },

  // Fleet

  // Leads

  // Courier

  // Settings
];
