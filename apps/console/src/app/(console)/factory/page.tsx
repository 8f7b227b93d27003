export { FactoryPage as default } from '@/factory/factory-page.tsx';
