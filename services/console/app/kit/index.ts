// The chart is not here: imported from chart.tsx, it loads only with the views that draw one.
export { Action, toast } from './action.tsx';
export { useAddress } from './address.ts';
export { api, ApiError, fieldError, href, type PageOf, path, type Query, request } from './api.ts';
export { Code, Json } from './code.tsx';
export { Confirm, Dialog, FormDialog } from './dialog.tsx';
export { Checkbox, Choices, Field } from './fields.tsx';
export { Filter } from './filter.tsx';
export { Form } from './form.tsx';
export { compact, count, dateTime, duration, formatTime, plural } from './format.ts';
export { type Load, refresh, useGet, useLoad } from './load.ts';
export { Badge, Icon, Time, type Tone } from './marks.tsx';
export { Card, Facts, Page, Stat, Stats, Tabs } from './page.tsx';
export { type Role, type Tenant, useSession } from './session.ts';
export { Empty, Loaded, Notice } from './states.tsx';
export { type Column, PagedTable, Table } from './table.tsx';
export { colour, useDark } from './theme.ts';
export type { Views } from '../shell/area.ts';
