import { BookOpen, Bot, ChartColumn, Factory, Inbox, Radar, Route, Settings } from 'lucide-react';

export const places = [
  { href: '/', label: 'Overview', icon: Radar },
  { href: '/inbox', label: 'Inbox', icon: Inbox },
  { href: '/itineraries', label: 'Itineraries', icon: Route },
  { href: '/agents', label: 'Agents', icon: Bot },
  { href: '/logbook', label: 'Logbook', icon: BookOpen },
  { href: '/costs', label: 'Costs', icon: ChartColumn },
  { href: '/factory', label: 'Factory', icon: Factory },
  { href: '/settings', label: 'Settings', icon: Settings },
];
