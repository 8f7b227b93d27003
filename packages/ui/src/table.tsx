import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export interface Column<Row> {
  name: string;
  cell(row: Row): ReactNode;
  /** Takes the room that the others leave. */
  main?: boolean;
  end?: boolean;
  /** Left out on a phone. */
  wide?: boolean;
}

interface Props<Row> {
  rows: Row[];
  keyOf(row: Row): string;
  columns: Column<Row>[];
}

export function Table<Row>({ rows, keyOf, columns }: Props<Row>) {
  const classOf = ({ main, end, wide }: Column<Row>) =>
    clsx(
      'px-2 first:pl-4 last:pr-4 md:px-3',
      main ? 'wrap-anywhere w-full max-w-0' : 'whitespace-nowrap',
      end ? 'text-right tabular-nums' : 'text-left',
      wide && 'hidden md:table-cell',
    );
  return (
    <table className="w-full">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.name} scope="col" className={clsx('eyebrow py-2', classOf(column))}>
              {column.name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)} className="relative border-t hover:bg-canvas">
            {columns.map((column) => (
              <td key={column.name} className={clsx('py-2.5', classOf(column))}>
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
