import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

export type Role = 'operator' | 'manager' | 'viewer' | 'dealer';

export interface Tenant {
  id: string;
  name: string;
  timezone: string;
  email?: string;
}

export interface Identity {
  role: Role;
  name: string;
  /** For an operator, the one that the address names. */
  tenant?: Tenant;
  dealer?: string;
}

export interface Session extends Identity {
  /** Whether to show controls that change things. The server decides what is allowed. */
  mayChange: boolean;
  /** The zone in which times are shown: the tenant's, or else the browser's. */
  zone: string;
  /** The attribution is plain text. */
  tiles: { url: string; attribution: string } | null;
}

export const SessionContext = createContext<Session | undefined>(undefined);
export const useSession = (): Session => useContext(SessionContext)!;
