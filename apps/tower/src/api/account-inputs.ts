import { roles } from '@layover/db/schema';
import * as z from 'zod';
import { label } from './inputs.ts';

export const email = z
  .string()
  .trim()
  .max(254)
  .toLowerCase()
  .regex(z.regexes.html5Email, 'Write an e-mail address, as in name@example.com.');

export const role = z.enum(roles);

export const password = z.string().max(1000, 'A password has at most 1,000 characters.');
export const newPassword = password.min(10, 'Choose a password of at least 10 characters.');

export const tokenName = label.trim().regex(/^\P{C}{1,100}$/u, 'A name is one line of up to 100 characters.');
