export { AgentPage as default } from '@/agents/agent-page.tsx';
