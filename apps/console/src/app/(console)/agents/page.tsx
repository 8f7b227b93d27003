export { AgentsPage as default } from '@/agents/agents-page.tsx';
