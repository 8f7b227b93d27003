export { CostsPage as default } from '@/costs/costs-page.tsx';
