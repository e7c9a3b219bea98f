import { language } from '../bridge/cli/words.ts';
import { demoMessages } from '../common/messages/demo.ts';

export const say: (typeof demoMessages)['en'] = demoMessages[language];

export function tell(text: string, margin = ''): void {
  console.log(text.replace(/^/gm, margin).replace(/ +$/gm, ''));
}
