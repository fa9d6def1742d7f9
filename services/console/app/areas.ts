import * as icons from 'lucide';
import type { Area } from './shell/area.ts';

/** The navigation, in its order. Each role starts in the first area that it may open. */
// prettier-ignore
export const areas: Area[] = [
  // Platform
  { section: 'Platform', title: 'Flow', path: '/flow', icon: icons.Workflow, roles: ['operator'], global: true, load: () => import('./ops/overview.tsx') },
  { section: 'Platform', title: 'Topics', path: '/topics', icon: icons.Layers, roles: ['operator'], global: true, load: () => import('./ops/topics.tsx') },
  { section: 'Platform', title: 'Groups', path: '/groups', icon: icons.Gauge, roles: ['operator'], global: true, load: () => import('./ops/groups.tsx') },
  { section: 'Platform', title: 'Dead letters', path: '/dead-letters', icon: icons.MailWarning, roles: ['operator'], global: true, load: () => import('./ops/all-dead-letters.tsx') },
  { section: 'Platform', title: 'Schemas', path: '/schemas', icon: icons.Braces, roles: ['operator'], global: true, load: () => import('./ops/schemas.tsx') },
  { section: 'Platform', title: 'Tenants', path: '/tenants', icon: icons.Building2, roles: ['operator'], global: true, load: () => import('./accounts/tenants.tsx') },

  // Fleet
  { section: 'Fleet', title: 'Live map', path: '/map', icon: icons.Map, roles: ['operator', 'manager', 'viewer'], load: () => import('./fleet/live-map.tsx') },
  { section: 'Fleet', title: 'Trucks', path: '/trucks', icon: icons.Truck, roles: ['operator', 'manager', 'viewer'], load: () => import('./fleet/trucks.tsx') },
  { section: 'Fleet', title: 'Geofences', path: '/geofences', icon: icons.Pentagon, roles: ['operator', 'manager', 'viewer'], load: () => import('./fleet/geofences.tsx') },
  { section: 'Fleet', title: 'Alerts', path: '/alerts', icon: icons.Siren, roles: ['operator', 'manager', 'viewer'], load: () => import('./fleet/alerts.tsx') },
  { section: 'Fleet', title: 'Phones', path: '/phones', icon: icons.Smartphone, roles: ['operator', 'manager', 'viewer'], load: () => import('./fleet/phones.tsx') },
  { section: 'Fleet', title: 'Import', path: '/import', icon: icons.FileUp, roles: ['operator', 'manager'], load: () => import('./fleet/import.tsx') },
  { section: 'Fleet', title: 'Backend sync', path: '/backend', icon: icons.RefreshCw, roles: ['operator', 'manager', 'viewer'], load: () => import('./fleet/backend.tsx') },

  // Leads
  { section: 'Leads', title: 'Your ads', path: '/ads', icon: icons.ChartLine, roles: ['dealer'], load: () => import('./leads/own-ads.tsx') },
  { section: 'Leads', title: 'Dealers', path: '/dealers', icon: icons.Store, roles: ['operator', 'manager', 'viewer'], load: () => import('./leads/dealers.tsx') },
  { section: 'Leads', title: 'Leads', path: '/leads', icon: icons.MessageSquareText, roles: ['operator', 'manager', 'viewer', 'dealer'], load: () => import('./leads/leads.tsx') },
  { section: 'Leads', title: 'Sources', path: '/sources', icon: icons.RadioTower, roles: ['operator', 'manager', 'viewer'], load: () => import('./leads/sources.tsx') },
  { section: 'Leads', title: 'Partners', path: '/partners', icon: icons.Webhook, roles: ['operator', 'manager', 'viewer'], load: () => import('./leads/partners.tsx') },

  // Courier
  { section: 'Courier', title: 'Messages', path: '/messages', icon: icons.Megaphone, roles: ['operator', 'manager', 'viewer'], load: () => import('./courier/messages.tsx') },
  { section: 'Courier', title: 'Recipients', path: '/recipients', icon: icons.Contact, roles: ['operator', 'manager', 'viewer'], load: () => import('./courier/recipients.tsx') },
  { section: 'Courier', title: 'Suppressions', path: '/suppressions', icon: icons.MailX, roles: ['operator', 'manager', 'viewer'], load: () => import('./courier/suppressions.tsx') },

  // Settings
  { section: 'Settings', title: 'Users', path: '/users', icon: icons.UserCog, roles: ['operator', 'manager'], load: () => import('./accounts/users.tsx') },
  { section: 'Settings', title: 'Keys', path: '/keys', icon: icons.KeyRound, roles: ['operator', 'manager'], load: () => import('./accounts/keys.tsx') },
  { section: 'Settings', title: 'API reference', path: '/reference', icon: icons.BookOpen, roles: ['operator', 'manager', 'viewer'], global: true, load: () => import('./reference/reference.tsx') },
];
