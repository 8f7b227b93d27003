export { EditPage as default } from '@/factory/edit-page.tsx';
