/** The values of kubectl's `--cascade`, its default first. */
export const policies = ['background', 'foreground', 'orphan'] as const;

export type Policy = (typeof policies)[number];
