import { toast } from '@layover/ui';
import { messageOf } from '@/api/client.ts';

export const toastError = (error: unknown) => void toast.error(messageOf(error), { duration: 10_000 });
