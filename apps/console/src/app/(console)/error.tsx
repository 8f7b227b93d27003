'use client';
import { Button, Empty } from '@layover/ui';
import { CircleAlert } from 'lucide-react';

export default function Failed({ error }: { error: Error }) {
  return (
    <Empty
      icon={CircleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      Your work is not affected. {error.message}
    </Empty>
  );
}
